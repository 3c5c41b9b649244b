seen = []


def mapper(offset, line):
    yield line.split("\t")[0], 1


def reducer(word, ones):
    seen.append(word)


def reducer_final():
    yield "words", len(seen)
