#!/usr/bin/env python3
"""Round 2, reduce: each word's share of its document."""

import itertools
import sys

rows = (line.split() for line in sys.stdin)
for doc, group in itertools.groupby(rows, lambda row: row[0]):
    counts = {word: int(n) for _, word, n in group}
    for word, n in counts.items():
        print(f"{doc}\t{word} {n / sum(counts.values())}")
