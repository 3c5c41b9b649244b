"""Should list grandchildren and grandparents under one header."""

first = True


def mapper(offset, line):
    child, parent = line.split()
    if child != "child":
        yield parent, ("child", child)
        yield child, ("parent", parent)


def reducer(person, relatives):
    global first
    if first:
        first = False
        yield "grandchild", "grandparent"
    children = [name for tag, name in relatives if tag == "child"]
    parents = [name for tag, name in relatives if tag == "parent"]
    for child in children:
        for parent in parents:
            yield child, parent
