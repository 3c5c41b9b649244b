LIMIT = 3
counts = {}


def mapper(offset, line):
    for word in line.split():
        counts[word] = counts.get(word, 0) + 1


def mapper_final():
    yield from counts.items()


def reducer(word, counts):
    global last
    last = word
    yield word, sum(counts)
