#!/usr/bin/env python3
"""Round 1, reduce: how often a word is in a document."""

import itertools
import sys

pairs = (line.rstrip("\n").split("\t") for line in sys.stdin)
for key, group in itertools.groupby(pairs, lambda pair: pair[0]):
    print(f"{key}\t{sum(int(n) for _, n in group)}")
