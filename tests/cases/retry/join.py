import random


def mapper(_, line):
    table, key, value = line.split(",")
    for salt in range(4) if table == "place" else [random.randrange(4)]:
        yield (key, salt), (table, value)


def reducer(_, rows):
    for place in [value for table, value in rows if table == "place"]:
        for order in [value for table, value in rows if table == "order"]:
            yield order, place
