"""Joins the left table's last column to the right table's first."""


def mapper(offset, line, context):
    separator = "," if "," in line else " "
    if context.input == 0:
        rest, _, key = line.rpartition(separator)
        tag = "left"
    else:
        key, _, rest = line.partition(separator)
        tag = "right"
    if offset == 0:
        # The two headers join too. The key None sorts first, on reducer 0.
        yield None, (tag, rest)
    elif key != "":
        yield key, (tag, rest)


def reducer(key, rows):
    lefts = [rest for tag, rest in rows if tag == "left"]
    rights = [rest for tag, rest in rows if tag == "right"]
    for left in lefts:
        for right in rights:
            yield left, right
