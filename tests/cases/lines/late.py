#!/usr/bin/env python3
import sys

previous = None
for line in sys.stdin:
    if previous:
        print(previous.split()[-1], 1, sep="\t")
    previous = line
print(previous.split()[-1], 1, sep="\t")
