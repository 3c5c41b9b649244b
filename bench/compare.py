"""Times whole processes, file in to file out, on the same seeded input, and checks that all agree."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

HERE = Path(__file__).resolve().parent
PEERS = Path(os.environ.get("PEERS", Path.home() / ".cache/mrlens-peers"))
MRLENS = str(HERE.parent / "target/release/mrlens")
JOBS = "wordcount,dedup,sort,self-join,join,sort-text,sort-rows,join-columns"
# Variants that run on the orders, and that only DuckDB and Polars are timed on.
ON_ORDERS = {
    "sort-text": "sort {0} --column customer --text",
    "sort-rows": "sort {0} --column cents --keep-rows",
    "join-columns": "join {0} {1} --on country,sku",
}
SORT = "LC_ALL=C sort -S 4G"
JOIN = f"LC_ALL=C join -t $'\\t' -1 2 -2 1 -o 1.1,2.2 <({SORT} -t $'\\t' -k2,2 {{0}}) <({SORT} -t $'\\t' -k1,1 {{1}})"
COREUTILS = {
    "wordcount": f"tr ' ' '\\n' <{{0}} | {SORT} | LC_ALL=C uniq -c | awk '{{{{print $2 \"\\t\" $1}}}}'",
    "dedup": f"{SORT} -u {{0}}",
    "sort": f"{SORT} -n {{0}} | nl -w1",
    "self-join": JOIN,
    "join": JOIN,
}


def command(peer: str, job: str, files: list[str], out: Path, mrlens: str) -> str:
    inputs, combine = " ".join(files), job == "wordcount"
    if job in ON_ORDERS:
        if peer == "mrlens":
            return f"{mrlens} run {ON_ORDERS[job].format(*files)} >{out}"
        return f"{sys.executable} {HERE}/orders.py {peer} {job} {out} {inputs}"
    if peer == "mrlens":
        return f"{mrlens} run {job} {inputs} {'--combiner' * combine} >{out}"
    if peer == "hadoop":
        return f"{PEERS}/bin/hadoop-jobs -D combiner={str(combine).lower()} {job} 1 {out} {inputs}"
    if peer == "coreutils":
        return f"{COREUTILS[job].format(files[0], files[-1])} >{out}"
    return f"{sys.executable} {HERE}/engines.py {peer} {job} {out} {inputs}"


def measure(line: str) -> tuple[float, float]:
    """Wall seconds, and the largest single process's peak memory in MB."""
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        child = subprocess.Popen(["bash", "-o", "pipefail", "-c", line], stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            log.seek(0)
            sys.exit(f"{log.read().decode(errors='replace')[-800:]}\nfailed: {line}")
        return time.perf_counter() - start, usage.ru_maxrss / 1024


def digest(out: Path) -> tuple[int, int]:
    """Independent of row order, which peers may choose freely within one join key."""
    rows = total = 0
    for part in sorted(out.glob("part-*")) if out.is_dir() else [out]:
        with open(part, "rb") as lines:
            for line in lines:
                if line != b"grandchild\tgrandparent\n":
                    rows, total = rows + 1, total + zlib.crc32(line)
    return rows, total


def inputs(job: str, scale: float = 1, seed: int = 1) -> list[str]:
    """Made in a child, whose memory would otherwise count toward each peer's peak."""
    if job in ON_ORDERS:
        job = "orders"
    code = f"import workloads; print(*workloads.make({job!r}, {str(PEERS / 'data')!r}, {scale}, {seed}))"
    return subprocess.check_output([sys.executable, "-B", "-c", code], cwd=HERE, text=True).split()


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--mrlens", default=MRLENS, help="the release binary; give an empty one to time the peers alone")
    cli.add_argument("--peers", default="duckdb,polars,coreutils", help="also: hadoop, spark")
    cli.add_argument("--jobs", default=JOBS)
    cli.add_argument("--scale", type=float, default=1)
    cli.add_argument("--seed", type=int, default=1)
    cli.add_argument("--runs", type=int, default=3)
    cli.add_argument("--need", type=float, default=0, help="fail unless mrlens leads the best peer by this factor")
    args = cli.parse_args()
    all_peers = ["mrlens"] * bool(args.mrlens) + args.peers.split(",")
    leads = {}
    for job in args.jobs.split(","):
        peers = [peer for peer in all_peers if job not in ON_ORDERS or peer in ("mrlens", "duckdb", "polars")]
        if set(peers) <= {"mrlens"}:
            continue
        files = inputs(job, args.scale, args.seed)
        if job in ON_ORDERS and job != "join-columns":
            files = files[:1]
        runs, digests = {peer: [] for peer in peers}, {}
        for _ in range(args.runs):
            for peer in peers:
                scratch = Path(tempfile.mkdtemp())
                runs[peer].append(measure(command(peer, job, files, scratch / "out", args.mrlens)))
                if peer not in digests:
                    digests[peer] = digest(scratch / "out")
                shutil.rmtree(scratch)
        if len(set(digests.values())) > 1:
            sys.exit(f"{job}: outputs differ: {digests}")
        seconds = {peer: statistics.median(s for s, _ in runs[peer]) for peer in peers}
        cells = "  ".join(f"{p} {seconds[p]:.3f} s {max(m for _, m in runs[p]):.0f} MB" for p in peers)
        print(f"{job:12} {sum(map(os.path.getsize, files)) / 1e6:7.1f} MB  {cells}", flush=True)
        if args.mrlens:
            leads[job] = min(seconds[p] for p in peers[1:]) / seconds["mrlens"]
    if leads:
        print("lead over the best peer:", ", ".join(f"{job} {lead:.2f}x" for job, lead in leads.items()))
        sys.exit(min(leads.values()) < args.need)


if __name__ == "__main__":
    main()
