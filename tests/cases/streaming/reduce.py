#!/usr/bin/env python3
import itertools
import sys

pairs = (line.rstrip("\n").split("\t") for line in sys.stdin)
for word, group in itertools.groupby(pairs, lambda pair: pair[0]):
    print(f"{word}\t{sum(int(n) for _, n in group)}")
