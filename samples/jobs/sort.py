"""The numbers in the last column, in total order and with ranks."""

partitioner = "range"
seen = 0


def mapper(offset, line):
    typed = line.split(",")[-1].strip()
    if not any(character.isdigit() for character in typed):
        return  # a header, or a blank line
    if "." in typed:
        yield float(typed), typed
    else:
        yield int(typed), typed


def reducer(number, copies, context):
    # context.before is how many numbers the earlier reducers have.
    global seen
    for typed in copies:
        seen = seen + 1
        rank = context.before + seen
        yield rank, typed
