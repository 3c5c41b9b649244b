"""Runs a Python job without mrlens, as its author could: one loop and a dictionary, on one core.

Usage: plain_loop.py JOB.py INPUT...
"""

import runpy
import sys
from collections import defaultdict


def main(job_path: str, inputs: list[str]) -> None:
    job = runpy.run_path(job_path)
    mapper = job["mapper"]
    reducer = job["reducer"]
    groups = defaultdict(list)
    for path in inputs:
        offset = 0
        with open(path, encoding="utf-8") as lines:
            for line in lines:
                for key, value in mapper(offset, line.rstrip("\n")):
                    groups[key].append(value)
                offset += len(line)
    with open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False) as out:
        for group in sorted(groups):
            for key, value in reducer(group, groups[group]):
                out.write(f"{key}\t{value}\n")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
