def mapper(offset, line):
    yield int(line.split()[0]) + 1, "x"
