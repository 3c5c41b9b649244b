import sys

centres = dict(line.split() for line in open("centres.txt"))
for line in sys.stdin:
    print(min(sorted(centres), key=lambda name: abs(float(centres[name]) - float(line))), line.strip(), sep="\t")
