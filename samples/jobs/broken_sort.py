"""Should rank numbers in total order, as the textbook exercise does."""

LARGEST = 65223
rank = 0


def mapper(offset, line):
    yield int(line), None


def partitioner(key, reducers):
    width = LARGEST // reducers + 1
    for i in range(1, reducers):
        if width * (i - 1) <= key < width * i:
            return i - 1
    return 0


def reducer(number, copies):
    global rank
    for _ in copies:
        rank += 1
        yield rank, number
