"""For each word, the files that hold it."""


def mapper(offset, line, context):
    for word in line.lower().split():
        yield word, context.file


def reducer(word, files):
    yield word, sorted(set(files))
