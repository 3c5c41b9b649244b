"""Joins the left table's last column to the right table's first."""


def mapper(offset, line, context):
    separator = "," if "," in line else " "
    if context.input == 0:
        table, (cell, _, key) = "left", line.rpartition(separator)
    else:
        table, (key, _, cell) = "right", line.partition(separator)
    if offset == 0:
        # The two headers join too. None sorts first, on reducer 0.
        yield None, (table, cell)
    elif key:
        yield key, (table, cell)


def reducer(key, rows):
    lefts = [cell for table, cell in rows if table == "left"]
    rights = [cell for table, cell in rows if table == "right"]
    for left in lefts:
        for right in rights:
            yield left, right
