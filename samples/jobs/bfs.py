"""Breadth-first search. A line is a node, its distance, then its links."""

FAR = float("inf")  # not reached yet


def mapper(offset, line):
    node, distance, *links = line.split()
    yield node, (distance, *links)  # the next round needs them too
    if distance != "inf":
        for link in links:
            yield link, int(distance) + 1


def reducer(node, values, context):
    known, *links = next((v for v in values if type(v) is not int), ["inf"])
    offer = min((v for v in values if type(v) is int), default=FAR)
    if offer < float(known):
        context.count("changed")
        known = offer
    yield node, (known, *links)
