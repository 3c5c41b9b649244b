"""Grandchildren and grandparents, from rows of child and parent."""


def mapper(offset, line):
    names = line.replace(",", " ").split()
    if names == ["child", "parent"]:
        # None sorts first and goes to reducer 0, as a header should.
        yield None, ("child", "grandchild")
        yield None, ("parent", "grandparent")
    elif len(names) > 0:
        child, parent = names
        yield parent, ("child", child)
        yield child, ("parent", parent)


def reducer(person, relatives):
    children = [name for tag, name in relatives if tag == "child"]
    parents = [name for tag, name in relatives if tag == "parent"]
    for grandchild in children:
        for grandparent in parents:
            yield grandchild, grandparent
