"""How often each word occurs."""


def mapper(offset, line):
    for word in line.split():
        yield word, 1


def reducer(word, counts):
    yield word, sum(counts)


# A sum of sums is the sum, so the reducer can combine too.
combiner = reducer
