"""`check` beside one `run` of five Python Streaming jobs on 55 KB: process starts, and seconds.

An argument names another mrlens to measure.
"""

import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
DOCUMENTS = 200
JOBS = [
    {"-mapper": "map_words", "-combiner": "add", "-reducer": "add"},
    {"-mapper": "map_terms", "-reducer": "reduce_weights"},
    {"-mapper": "copy", "-reducer": "reduce_norms"},
    {"-mapper": "copy", "-reducer": "reduce_postings"},
    {"-mapper": "map_segments", "-reducer": "reduce_segments"},
]


@dataclass
class Cost:
    starts: int
    seconds: float
    findings: list[str]


def documents() -> str:
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghijklmnop", k=5)) for _ in range(600)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    texts = (" ".join(chance.choices(words, weights, k=45)) for _ in range(DOCUMENTS))
    return "".join(f"d{number}\t{text}\n" for number, text in enumerate(texts))


def chain() -> list[str]:
    jobs = []
    for programs in JOBS:
        words = ["streaming", "-files", "search_engine.py"]
        for flag, program in programs.items():
            words += [flag, f"{sys.executable} search_engine.py {program}"]
        jobs.append(words)
    arguments = [*jobs[0], "-input", "documents.txt"]
    for job in jobs[1:]:
        arguments += ["--then", shlex.join(job)]
    return arguments


def measure(command: list[str], bugs: bool) -> Cost:
    with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile() as starts:
        shutil.copy(HERE / "search_engine.py", folder)
        Path(folder, "documents.txt").write_text(documents())
        variables = {"STARTS": starts.name, "DOCUMENTS": str(DOCUMENTS), "BUGS": "1" * bugs}
        began = time.perf_counter()
        done = subprocess.run(command, cwd=folder, env=os.environ | variables, stdout=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - began
        lines = done.stdout.splitlines()
        findings = [line[2:].split(":")[0] for line in lines if line.startswith("✗")]
        if done.returncode != 0 and not findings:
            sys.exit(f"{command[1]} failed")
        return Cost(len(starts.read()), seconds, findings)


if __name__ == "__main__":
    mrlens = sys.argv[1] if sys.argv[1:] else str(HERE.parent / "target/release/mrlens")
    runs = {}
    for reducers in ["1", "3"]:
        run = measure([mrlens, "run", *chain(), "-r", reducers], bugs=False)
        print(f"run -r {reducers}: {run.starts} starts, {run.seconds:.1f} s", flush=True)
        runs[reducers] = run
    for name, planted in {"sound": [], "two bugs": ["splits", "value-order"]}.items():
        check = measure([mrlens, "check", *chain()], bugs=bool(planted))
        print(f"check, {name}: {check.starts} starts, {check.seconds:.1f} s, {check.findings}")
        for reducers, run in runs.items():
            starts = check.starts / run.starts
            seconds = check.seconds / run.seconds
            print(f"  {starts:.1f}x the starts, {seconds:.1f}x the time of run -r {reducers}")
        if not set(planted) <= set(check.findings) or (check.findings and not planted):
            sys.exit(f"the findings should be {planted}")
