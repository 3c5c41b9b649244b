"""Each distinct line, once."""


def mapper(offset, line):
    if line.strip() != "":
        yield line, None


def combiner(line, copies):
    yield line, None


def reducer(line, copies):
    yield line, None
