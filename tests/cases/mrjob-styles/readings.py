"""A protocol of its own, JSON input, and an order from JOBCONF."""

from mrjob.compat import jobconf_from_env
from mrjob.job import MRJob
from mrjob.protocol import JSONValueProtocol, RawProtocol


class Commas:
    def read(self, line):
        return line.decode().split(",", 1)

    def write(self, key, value):
        return f"{key},{value}".encode()


class Readings(MRJob):
    INPUT_PROTOCOL = JSONValueProtocol
    INTERNAL_PROTOCOL = RawProtocol
    OUTPUT_PROTOCOL = Commas
    JOBCONF = {
        "mapreduce.job.reduces": 2,
        "stream.num.map.output.key.fields": 2,
        "mapreduce.partition.keypartitioner.options": "-k1,1",
        "mapreduce.job.output.key.comparator.class": "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
        "mapreduce.partition.keycomparator.options": "-k1,1 -k2,2nr",
        "readings.unit": "C",
    }
    PARTITIONER = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"

    def mapper(self, _, reading):
        yield reading["town"], str(reading["degrees"])

    def reducer(self, town, degrees):
        yield town, next(degrees) + jobconf_from_env("readings.unit")


if __name__ == "__main__":
    Readings.run()
