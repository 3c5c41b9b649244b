#!/usr/bin/env python3
import os
import sys

skip = set(open("skip").read().split()) | {os.environ["ALSO"]}
for line in sys.stdin:
    for word in set(line.split()) - skip:
        print(f"{word}\t1")
