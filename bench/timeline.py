"""`mrlens timeline` at the size of the MapReduce paper's sort, and the simulation's share of its time.

An argument names another mrlens to measure.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
MAPS = 15_000
REDUCES = 4_000
WORKERS = 1_746
KILLS = 200
LINES_IN_A_SPLIT = 20
LINE_BYTES = 10
REPEATS = 5
GOAL_SECONDS = 1.0


@dataclass
class Timing:
    command: float
    simulation: float


def numbers() -> str:
    chance = random.Random(1)
    return "".join(f"{chance.randrange(10**8, 10**9)}\n" for _ in range(MAPS * LINES_IN_A_SPLIT))


def measure(command: list[str]) -> Timing:
    began = time.perf_counter()
    done = subprocess.run([*command, "--counters"], capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - began
    [microseconds] = re.findall(r"Real time to simulate \(us\)=(\d+)", done.stderr)
    return Timing(seconds, int(microseconds) / 1e6)


def report(name: str, command: list[str]) -> int:
    """Prints the median run, and returns the job's simulated end."""
    timeline = json.loads(subprocess.run([*command, "--json"], stdout=subprocess.PIPE, check=True).stdout)
    attempts = timeline["attempts"]
    kinds = [attempt["task"][0] for attempt in attempts if attempt["outcome"] == "done"]
    if kinds.count("m") != MAPS or kinds.count("r") != REDUCES:
        sys.exit(f"{name}: {kinds.count('m')} maps and {kinds.count('r')} reduces are done")
    timings = sorted((measure(command) for _ in range(REPEATS)), key=lambda timing: timing.command)
    median = timings[REPEATS // 2]
    print(
        f"{name}: {len(attempts):,} attempts, ends at t={timeline['end']:,}; the command takes {median.command:.2f} s, "
        f"the simulation {median.simulation:.3f} s ({median.simulation / median.command:.0%})",
        flush=True,
    )
    if median.simulation >= GOAL_SECONDS:
        sys.exit(f"the simulation should take under {GOAL_SECONDS} s")
    return int(timeline["end"])


if __name__ == "__main__":
    mrlens = sys.argv[1] if sys.argv[1:] else str(HERE.parent / "target/release/mrlens")
    print(f"{MAPS:,} maps and {REDUCES:,} reduces on {WORKERS:,} workers")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "numbers.txt")
        path.write_text(numbers())
        command = [mrlens, "timeline", "sort", str(path), "--partitioner", "sample", "-r", str(REDUCES)]
        command += ["--split-size", str(LINES_IN_A_SPLIT * LINE_BYTES), "--workers", str(WORKERS)]
        end = report("no faults", command)
        victims = random.Random(2).sample(range(WORKERS), KILLS)
        report(f"{KILLS} kills", command + [f"--kill={worker}@{end // 4}" for worker in victims])
