#!/usr/bin/env python3
"""Round 2, map: the document becomes the key."""

import sys

for line in sys.stdin:
    word, doc, n = line.split()
    print(f"{doc}\t{word} {n}")
