#!/usr/bin/env python3
import os
import sys

name = os.path.basename(os.environ["mapreduce_map_input_file"])
for line in sys.stdin:
    key, value = line.strip().split(",")
    print(key, name, value, sep="\t")
