"""The three highest scores. Each mapper sends only its own best three."""

import heapq

N = 3
best = []


def mapper(offset, line):
    player, score = line.split(",")
    heapq.heappush(best, (int(score), player))
    if len(best) > N:
        heapq.heappop(best)


def mapper_final():
    for entry in best:
        yield "top", entry


def reducer(key, entries):
    for score, player in heapq.nlargest(N, entries):
        yield player, score
