"""Java jobs: the explorer on a sample, and HadoopJobs.java beside Hadoop's own local mode."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from compare import HERE, MRLENS, PEERS, digest, inputs
from explorer import READY, Explorer


@dataclass
class Run:
    seconds: float
    megabytes: float


def tree_megabytes(pid: int) -> float:
    """The resident memory of a process and all its descendants."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(tree_megabytes(int(child)) for child in children.split())


def measure(command: list[str], folder: Path) -> Run:
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        peak = 0.0
        while child.poll() is None:
            peak = max(peak, tree_megabytes(child.pid))
            time.sleep(0.05)
        if child.returncode:
            log.seek(0)
            sys.exit(f"{log.read().decode(errors='replace')[-800:]}\nfailed: {command}")
        return Run(time.perf_counter() - start, peak)


def part_files(out: Path, job: str) -> dict[str, object]:
    """Hadoop promises no order of values, so a join's rows may come in any order within a part."""
    read = digest if job == "join" else Path.read_bytes
    return {part.name: read(part) for part in out.glob("part-*")}


def compare(job: str, combiner: bool, scale: float, repeats: int) -> None:
    files = inputs(job, scale)
    arguments = ["-D", f"combiner={str(combiner).lower()}", job, "1", "out", *files]
    commands = {
        "mrlens": [MRLENS, "run", str(HERE / "HadoopJobs.java"), "-o", "out", "--", *arguments],
        "Hadoop": [str(PEERS / "bin/hadoop-jobs"), *arguments],
    }
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    for _ in range(repeats):
        parts = {}
        for name, command in commands.items():
            with tempfile.TemporaryDirectory() as folder:
                runs[name].append(measure(command, Path(folder)))
                parts[name] = part_files(Path(folder, "out"), job)
        if not parts["Hadoop"] or parts["mrlens"] != parts["Hadoop"]:
            sys.exit(f"{job}: the part files differ")
    seconds = {name: statistics.median(run.seconds for run in runs[name]) for name in runs}
    cells = [f"{seconds[name]:.1f} s, {max(run.megabytes for run in runs[name]):,.0f} MB" for name in runs]
    title = f"{job} with a combiner" if combiner else job
    size = sum(map(os.path.getsize, files)) / 1e6
    lead = seconds["Hadoop"] / seconds["mrlens"]
    print(f"| {title} | {size:.0f} MB | {' | '.join(cells)} | {lead:.1f}× |", flush=True)


def sample() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(HERE.parent / "samples/java/SelfJoin.java", folder)
        shutil.copy(HERE.parent / "samples/data/family.txt", folder)
        os.chdir(folder)
        # The very first run also compiles the runner, once for each JDK and Hadoop.
        subprocess.run([MRLENS, "run", "SelfJoin.java", "family.txt"], check=True, capture_output=True)
        explorer = Explorer(["SelfJoin.java", "family.txt"])
        first_step = explorer.wait_for(READY) - explorer.started
        rerun = statistics.median(explorer.work(key) for key in "rrRrR")
        explorer.close()
        os.chdir(HERE)
    print("| On a sample | Time | Goal |\n|---|---|---|")
    print(f"| source to first step | {first_step:.1f} s | 3 s |")
    print(f"| rerun in the explorer | {rerun:.0f} ms | 200 ms |\n")


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--scale", type=float, default=1)
    cli.add_argument("--runs", type=int, default=3)
    args = cli.parse_args()
    # mrlens finds the same jars as the peer, in this Python's pyspark.
    os.environ["PATH"] = f"{PEERS}/venv/bin:{os.environ['PATH']}"
    sample()
    print("| Job | Input | mrlens | Hadoop's local mode | Lead |\n|---|---|---|---|---|")
    for job, combiner in [("wordcount", True), ("wordcount", False), ("join", False)]:
        compare(job, combiner, args.scale, args.runs)


if __name__ == "__main__":
    main()
