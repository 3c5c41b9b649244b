#!/usr/bin/env python3
"""Rounds 2 and 3, map: each line as it is."""
import sys

for line in sys.stdin:
    print(line, end="")
