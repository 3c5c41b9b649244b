"""Joins orders to a small table that every mapper holds in memory."""

with open("prices.csv", encoding="utf-8") as table:
    PRICES = dict(line.strip().split(",") for line in table)


def mapper(offset, line):
    customer, item = line.split(",")
    if item in PRICES:
        yield customer, (item, PRICES[item])
