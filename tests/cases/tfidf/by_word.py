#!/usr/bin/env python3
"""Round 3, map: the word becomes the key."""

import sys

for line in sys.stdin:
    doc, word, tf = line.split()
    print(f"{word}\t{doc} {tf}")
