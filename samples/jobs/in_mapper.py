"""Stripes, added up in the mapper before they are emitted."""

from collections import Counter, defaultdict

kept = defaultdict(Counter)


def mapper(offset, line):
    basket = line.split()
    for item in basket:
        others = [x for x in basket if x != item]
        kept[item] += Counter(others)


def mapper_final():
    for item in kept:
        yield item, kept[item]


def reducer(item, stripes):
    total = Counter()
    for stripe in stripes:
        total += stripe
    for other in sorted(total):
        yield (item, other), total[other]
