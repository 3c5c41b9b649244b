import itertools
import sys

old = dict(line.split() for line in open("centres.txt"))
for name, rows in itertools.groupby(map(str.split, sys.stdin), key=lambda row: row[0]):
    points = [float(point) for _, point in rows]
    mean = sum(points) / len(points)
    if mean != float(old[name]):
        print("reporter:counter:Centres,Moved,1", file=sys.stderr)
    print(name, mean, sep="\t")
