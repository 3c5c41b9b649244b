"""How often two items share a basket. A key is one item."""

from collections import Counter


def mapper(offset, line):
    basket = line.split()
    for item in basket:
        others = [x for x in basket if x != item]
        yield item, Counter(others)


def reducer(item, stripes):
    total = Counter()
    for stripe in stripes:
        total += stripe
    for other in sorted(total):
        yield (item, other), total[other]
