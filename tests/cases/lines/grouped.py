#!/usr/bin/env python3
import itertools
import sys

for word, lines in itertools.groupby(sys.stdin, lambda line: line.partition("\t")[0]):
    total = sum(int(line.partition("\t")[2]) for line in lines)
    print(*([total, word] if sys.argv[1:] else [word, total]))
