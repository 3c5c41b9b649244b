"""Each year's temperatures, coldest first, sorted by the shuffle."""


def mapper(offset, line):
    year, degrees = line.split(",")
    # Only keys are sorted, so the temperature joins the key.
    yield (int(year), int(degrees)), int(degrees)


def partitioner(key, reducers):
    year, degrees = key
    return year % reducers


def group(key):
    year, degrees = key
    return year


def reducer(key, temperatures):
    year, degrees = key
    yield year, temperatures
