"""Each year's temperatures, highest first, sorted by the shuffle."""


def mapper(offset, line):
    year, degrees = map(int, line.split(","))
    # Only keys are sorted, so the temperature joins the key.
    yield (year, -degrees), degrees


def partitioner(key, reducers):
    return key[0] % reducers


def group(key):
    return key[0]


def reducer(key, degrees):
    yield key[0], degrees
