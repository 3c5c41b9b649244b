"""How often each word occurs."""


def mapper(offset, line):
    for word in line.split():
        yield word, 1


def combiner(word, counts):
    # Safe, because addition is associative and commutative.
    yield word, sum(counts)


def reducer(word, counts):
    yield word, sum(counts)
