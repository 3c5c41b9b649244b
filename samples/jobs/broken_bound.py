"""Should rank numbers in total order, as the textbook exercise does."""

LARGEST = 65223
rank = 0


def mapper(offset, line):
    yield int(line), None


def partitioner(key, reducers):
    bound = LARGEST // reducers
    for i in range(reducers):
        if bound * i <= key < bound * (i + 1):
            return i
    return 0


def reducer(number, copies):
    global rank
    for _ in copies:
        rank += 1
        yield rank, number
