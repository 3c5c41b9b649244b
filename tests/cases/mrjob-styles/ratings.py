"""Three steps, the last with no reducer, and a file beside the job."""

import sys

from mrjob.job import MRJob
from mrjob.protocol import PickleProtocol
from mrjob.step import MRStep


class BestFilms(MRJob):
    FILES = ["data/titles.txt"]
    INTERNAL_PROTOCOL = PickleProtocol

    def steps(self):
        return [
            MRStep(mapper=self.parse, combiner=self.merge, reducer=self.count),
            MRStep(reducer_init=self.start, reducer=self.keep, reducer_final=self.best),
            MRStep(mapper_init=self.load_titles, mapper=self.name),
        ]

    def parse(self, _, line):
        user, film, stars = line.split("\t")
        print("reporter:counter:films,ratings,1", file=sys.stderr)
        yield film, {user}

    def merge(self, film, users):
        yield film, set().union(*users)

    def count(self, film, users):
        return [("all", (len(set().union(*users)), film))]

    def start(self):
        self.films = []

    def keep(self, _, films):
        self.set_status("ranking")
        self.films.extend(films)

    def best(self):
        yield from sorted(self.films, reverse=True)[:TOP]

    def load_titles(self):
        with open("titles.txt") as lines:
            self.titles = dict(line.strip().split("|") for line in lines)

    def name(self, viewers, film):
        yield self.titles[film], viewers


if __name__ == "__main__":
    TOP = 2
    BestFilms.run()
