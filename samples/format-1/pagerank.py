"""One round of PageRank. A line is a page, its rank, then its links."""

DAMPING = 0.85


def mapper(offset, line):
    page, rank, *links = line.split()
    # The next round needs the graph too, so it travels along.
    yield page, ("links", links)
    for link in links:
        yield link, ("share", float(rank) / len(links))


def reducer(page, values):
    shares = [value for tag, value in values if tag == "share"]
    links = [link for tag, value in values if tag == "links" for link in value]
    rank = 1 - DAMPING + DAMPING * sum(sorted(shares))
    yield page, (round(rank, 6), *links)
