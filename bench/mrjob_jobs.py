"""Word count and a join as mrjob classes, beside mrjob's own runners. An argument scales the input."""

import os
import sys
import tempfile
from pathlib import Path

from compare import HERE, MRLENS, PEERS, digest, inputs, measure

JOIN = """
from mrjob.job import MRJob

class Join(MRJob):
    def mapper(self, _, line):
        first, second = line.split("\\t")
        if first.isdigit():
            yield first, ("address", second)
        else:
            yield second, ("factory", first)

    def reducer(self, address_id, values):
        rows = list(values)
        cities = [name for table, name in rows if table == "address"]
        for table, name in rows:
            if table == "factory":
                for city in cities:
                    yield name, city

if __name__ == "__main__":
    Join.run()
"""
JOBS = {"wordcount": (HERE.parent / "tests/cases/mrjob/count.py").read_text(), "join": JOIN}


def compare(job: str, scale: float) -> None:
    files = " ".join(inputs(job, scale))
    commands = {
        "mrlens": f"{MRLENS} run job.py {files} -r 2",
        "mrjob inline": f"{sys.executable} job.py -r inline {files}",
        "mrjob local": f"{sys.executable} job.py -r local {files}",
    }
    seconds = {}
    digests = set()
    for name, command in commands.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "job.py").write_text(JOBS[job])
            seconds[name] = measure(f"cd {folder}; {command} >out")[0]
            digests.add(digest(Path(folder, "out")))
        print(f"{job:11}{name:14}{seconds[name]:6.2f} s", flush=True)
    if len(digests) > 1:
        sys.exit(f"the outputs differ: {digests}")
    print(f"mrlens leads by {min(seconds['mrjob inline'], seconds['mrjob local']) / seconds['mrlens']:.1f}x")


if __name__ == "__main__":
    # Both start the same Python, with no version manager's wrapper in front.
    os.environ["PATH"] = f"{PEERS}/venv/bin:{os.environ['PATH']}"
    # It would slow mrjob alone.
    os.environ.pop("PYTHONUNBUFFERED", None)
    for job in JOBS:
        compare(job, float(sys.argv[1]) if len(sys.argv) > 1 else 0.25)
