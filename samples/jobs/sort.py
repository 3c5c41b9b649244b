"""The numbers in the last column, in total order and with ranks."""

partitioner = "range"
seen = 0


def mapper(offset, line):
    typed = line.split(",")[-1].strip()
    if any(c.isdigit() for c in typed):
        number = float(typed) if "." in typed else int(typed)
        yield number, typed


def reducer(number, copies, context):
    global seen
    for typed in copies:
        seen += 1
        yield context.before + seen, typed
