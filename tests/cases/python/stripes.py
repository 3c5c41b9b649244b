from collections import Counter


def mapper(offset, line):
    yield "k", Counter(line.split())


def reducer(key, stripes):
    yield key, sum(stripes, Counter())
