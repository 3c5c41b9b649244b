def mapper(offset, line):
    yield line.replace("\t", " "), 1


def reducer(line, ones):
    yield line, sum(ones)
