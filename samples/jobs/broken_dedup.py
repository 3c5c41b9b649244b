"""Should write each distinct line once."""


def mapper(offset, line):
    yield offset, line


def reducer(key, lines):
    yield lines[0], None
