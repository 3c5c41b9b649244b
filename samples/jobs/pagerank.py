"""One round of PageRank. A line is a page, its rank, then its links."""

FOLLOW = 0.8  # the chance that a reader follows a link


def mapper(offset, line, context):
    page, rank, *links = line.split()
    if rank == "1":  # not ranked yet, so all pages start equal
        rank = 1 / context.records
    yield page, links  # the next round needs them too
    for link in links:
        yield link, float(rank) / len(links)


def reducer(page, values, context):
    links = next((v for v in values if type(v) is list), [])
    shares = [v for v in values if type(v) is float]
    jump = (1 - FOLLOW) / context.records  # a record is a page
    rank = jump + FOLLOW * sum(sorted(shares))
    yield page, (round(rank, 6), *links)
