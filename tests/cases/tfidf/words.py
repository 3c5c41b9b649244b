#!/usr/bin/env python3
"""Round 1, map: one line for each word of each document."""

import sys

for line in sys.stdin:
    doc, text = line.rstrip("\n").split("\t")
    for word in text.split():
        print(f"{word} {doc}\t1")
