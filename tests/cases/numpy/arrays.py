import numpy


def mapper(offset, line):
    if offset == 0:
        yield "mean", numpy.arange(12) + 0.125
        yield "list", [numpy.int64(3), numpy.float32(1.5)]
