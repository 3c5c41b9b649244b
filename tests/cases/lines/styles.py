#!/usr/bin/env python3
"""One mapper, with each way of reading and writing as an argument."""

import csv
import fileinput
import io
import sys


def by_input():
    while True:
        try:
            yield input()
        except EOFError:
            return


readers = {
    "readline": lambda: iter(sys.stdin.readline, ""),
    "input": by_input,
    "fileinput": lambda: fileinput.input("-"),
    "csv": lambda: (row[0] for row in csv.reader(sys.stdin)),
    "buffer": lambda: (line.decode() for line in sys.stdin.buffer),
    "read": lambda: sys.stdin.read().splitlines(),
    "readlines": lambda: sys.stdin.readlines(),
    "wrapped": lambda: io.TextIOWrapper(sys.stdin.buffer),
    "opened": lambda: open(0),
}
for line in readers[sys.argv[1]]():
    for word in line.split():
        if sys.argv[1] == "buffer":
            sys.stdout.buffer.write(word.encode() + b"\t1\n")
        else:
            sys.stdout.write(word + "\t1\n")
