"""The programs of five Streaming jobs that build a tf-idf index. The argument names the program.

With BUGS set, one mapper skips its first line, and one reducer relies on the order of its values.
"""

import math
import os
import sys
from collections.abc import Iterator
from itertools import groupby

BUGS = bool(os.environ.get("BUGS"))


def rows() -> Iterator[list[str]]:
    return (line.rstrip("\n").split("\t") for line in sys.stdin)


def groups() -> Iterator[tuple[str, list[str]]]:
    for key, group in groupby(rows(), lambda row: row[0]):
        yield key, [row[1] for row in group]


def copy() -> None:
    sys.stdout.writelines(sys.stdin)


def map_words() -> None:
    if BUGS:
        next(sys.stdin, None)
    for document, text in rows():
        for word in text.split():
            print(f"{word} {document}\t1")


def add() -> None:
    for key, counts in groups():
        print(f"{key}\t{sum(map(int, counts))}")


def map_terms() -> None:
    for key, count in rows():
        term, document = key.split()
        print(f"{term}\t{document} {count}")


def reduce_weights() -> None:
    for term, postings in groups():
        idf = math.log10(int(os.environ["DOCUMENTS"]) / len(postings))
        for document, count in map(str.split, postings):
            print(f"{document}\t{term} {int(count) * idf}")


def reduce_norms() -> None:
    for document, values in groups():
        weights = {term: float(weight) for term, weight in map(str.split, values)}
        norm = math.sqrt(math.fsum(weight**2 for weight in weights.values())) or 1
        for term, weight in weights.items():
            print(f"{term}\t{document}:{weight / norm:.6f}")


def reduce_postings() -> None:
    for term, postings in groups():
        print(f"{term}\t{' '.join(postings if BUGS else sorted(postings))}")


def map_segments() -> None:
    for term, postings in rows():
        print(f"{term[0]}\t{term} {postings}")


def reduce_segments() -> None:
    for segment, entries in groups():
        for entry in sorted(entries):
            print(f"{segment}\t{entry}")


if __name__ == "__main__":
    with open(os.environ["STARTS"], "a") as starts:
        starts.write(".")
    globals()[sys.argv[1]]()
