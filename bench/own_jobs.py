"""Users' own jobs: word count on 10 MB beside madoop and mrjob, and Python jobs on 100 MB beside a plain loop."""

import os
import sys
import tempfile
from pathlib import Path

from compare import HERE, MRLENS, PEERS, digest, inputs, measure

PROGRAMS = HERE.parent / "tests/cases/streaming"
MRJOB = """
from mrjob.job import MRJob
from mrjob.protocol import TextProtocol

class WordCount(MRJob):
    OUTPUT_PROTOCOL = TextProtocol

    def mapper(self, _, line):
        for word in line.split():
            yield word, 1

    def reducer(self, word, counts):
        yield word, str(sum(counts))

if __name__ == "__main__":
    WordCount.run()
"""


def seconds_of(commands: dict[str, str]) -> dict[str, float]:
    """Each command writes `out`, and all must write the same rows."""
    seconds = {}
    digests = set()
    for name, command in commands.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "job.py").write_text(MRJOB)
            seconds[name] = measure(f"cd {folder}; {command}")[0]
            digests.add(digest(Path(folder, "out")))
    if len(digests) > 1:
        sys.exit(f"the outputs differ: {digests}")
    return seconds


def beside_plain_loop(title: str, job: Path, files: list[str], options: list[str]) -> None:
    arguments = f"{job} {' '.join(files)}"
    commands = {option: f"{MRLENS} run {arguments} -r 2 {option} >out" for option in options}
    seconds = seconds_of({"loop": f"{sys.executable} {HERE}/plain_loop.py {arguments} >out", **commands})
    loop = seconds.pop("loop")
    for option, own in seconds.items():
        name = f"{title}, `{option}`" if option else title
        print(f"| {name} | {own:.2f} s | {loop:.2f} s | {loop / own:.1f}× |", flush=True)


if __name__ == "__main__":
    # Every peer's programs start the same Python, with no version manager's wrapper in front.
    os.environ["PATH"] = f"{PEERS}/venv/bin:{os.environ['PATH']}"
    # It would slow the peers alone, since mrlens does not pass it on.
    os.environ.pop("PYTHONUNBUFFERED", None)
    (text,) = inputs("wordcount", 0.1)
    streaming = f"-input {text} -mapper {PROGRAMS}/map.py -reducer {PROGRAMS}/reduce.py -numReduceTasks 4 -output out"
    commands = {
        "mrlens streaming": f"{MRLENS} run streaming {streaming}",
        "madoop": f"madoop {streaming}",
        "mrlens Python": f"{MRLENS} run {HERE.parent}/samples/jobs/wordcount.py {text} -r 4 >out",
        "mrjob inline": f"{sys.executable} job.py -r inline {text} >out",
        "mrjob local": f"{sys.executable} job.py -r local {text} >out",
    }
    seconds = seconds_of(commands)
    for name, own in seconds.items():
        print(f"{name:18}{own:6.2f} s", flush=True)
    print(f"Streaming leads madoop by {seconds['madoop'] / seconds['mrlens streaming']:.1f}x")
    print(
        f"Python leads mrjob by {min(seconds['mrjob inline'], seconds['mrjob local']) / seconds['mrlens Python']:.1f}x"
    )
    print("\n| Python job, 100 MB | mrlens | Plain loop | Lead |\n|---|---|---|---|")
    word_count = HERE.parent / "samples/jobs/wordcount.py"
    beside_plain_loop("Word count", word_count, inputs("wordcount", 1), ["", "--combiner"])
    beside_plain_loop("Join", HERE / "join_job.py", inputs("join", 1), [""])
