from mrjob.job import MRJob


class Words(MRJob):
    def mapper(self, _, line):
        for word in line.split():
            yield self.key(word), 1 / len(word.strip("."))

    def reducer(self, key, weights):
        yield key, round(sum(weights), 3)
