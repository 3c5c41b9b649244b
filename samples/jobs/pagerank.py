"""One round of PageRank. A line is a page, its rank, then its links."""

PAGES = 4  # each starts at rank 1 / PAGES, and needs a link
FOLLOW = 0.8  # the chance that a reader follows a link


def mapper(offset, line):
    page, rank, *links = line.split()
    # The next round needs the links too.
    yield page, links
    for link in links:
        yield link, float(rank) / len(links)


def reducer(page, values):
    links = next((v for v in values if type(v) is list), [])
    shares = [v for v in values if type(v) is float]
    rank = (1 - FOLLOW) / PAGES + FOLLOW * sum(sorted(shares))
    yield page, (round(rank, 6), *links)
