"""The mean temperature of each town, with a combiner that is safe."""


def mapper(offset, line):
    town, degrees = line.split(",")
    yield town, (float(degrees), 1)


def combiner(town, parts):
    # Means cannot be combined, but sums and counts can.
    totals, counts = zip(*parts)
    yield town, (sum(totals), sum(counts))


def reducer(town, parts):
    totals, counts = zip(*parts)
    yield town, sum(totals) / sum(counts)
