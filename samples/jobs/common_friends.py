"""For each two friends, the friends that they share."""


def mapper(offset, line):
    person, friends = line.split(":")
    for friend in friends.split():
        # Sorted, so that both of them make the same key.
        two = tuple(sorted([person, friend]))
        yield two, friends.split()


def reducer(two, lists):
    if len(lists) == 2:
        yield two, sorted(set(lists[0]) & set(lists[1]))
