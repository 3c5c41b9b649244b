"""Should give the mean temperature of each town."""


def mapper(offset, line):
    town, degrees = line.split(",")
    yield town, float(degrees)


def combiner(town, values):
    yield town, sum(values) / len(values)


def reducer(town, values):
    yield town, sum(values) / len(values)
