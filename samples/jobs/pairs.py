"""How often two items share a basket. A key is two items."""


def mapper(offset, line):
    basket = line.split()
    for item in basket:
        for other in basket:
            if other != item:
                yield (item, other), 1


def reducer(items, counts):
    yield items, sum(counts)


combiner = reducer
