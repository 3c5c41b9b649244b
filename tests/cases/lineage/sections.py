section = None


def mapper(offset, line):
    global section
    if line.startswith("#"):
        section = line[1:]
    else:
        yield line, section


def reducer(word, sections):
    yield word, " ".join(sections)
