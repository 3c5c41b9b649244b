#!/usr/bin/env python3
"""Round 3, reduce: how many documents have each word."""

import itertools
import sys

rows = (line.split() for line in sys.stdin)
for word, group in itertools.groupby(rows, lambda row: row[0]):
    docs = list(group)
    for _, doc, tf in docs:
        print(f"{word}\t{doc} {tf} {len(docs)}")
