#!/usr/bin/env python3
"""Round 4, map: the score."""

import math
import sys

DOCUMENTS = 6

for line in sys.stdin:
    word, doc, tf, df = line.split()
    print(f"{word}\t{doc}\t{float(tf) * math.log(DOCUMENTS / int(df)):.3f}")
