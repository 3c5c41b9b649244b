#!/usr/bin/env python3
import sys

sys.stderr.write("debugging\n" * 200000)
print("reporter:counter:Mine,Tasks,1", file=sys.stderr)
for line in sys.stdin:
    print(line.split()[0] + "\t1")
