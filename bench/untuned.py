"""Times other inputs, settings and commands than those of the comparison, to find the slow ones."""

import shutil
import subprocess
import tempfile

from compare import MRLENS, PEERS, inputs, measure

TEXT, LOG, NUMBERS = (inputs(job)[0] for job in ["wordcount", "dedup", "sort"])
FACTORY, ADDRESS = inputs("join")
FOLDER = PEERS / "data/untuned"
MADE = {
    "sorted": f"sort -n {NUMBERS}",
    "reversed": f"sort -rn {NUMBERS}",
    "equal": "yes 123456789 | head -10000000",
    "decimals": f"sed 's/..$/.&/' {NUMBERS}",
    "prefixes": f"head -500000 {LOG} | sed 's|^|https://example.org/{'a/long/common/path/' * 7}|'",
    "cjk": f"head -500000 {TEXT} | sed 's/e/北/g; s/[tao]/서/g; s/[ins]/京/g; s/[hrd]/울/g'",
    "quoted.csv": f"""sed 's/ /, /; s/^/"/; s/\\t/",/' {FACTORY}""",
    "text.gz": f"gzip -1 <{TEXT}",
}
RUNS = {
    "wordcount, 7 reducers": f"run wordcount {TEXT} --combiner -r 7",
    "wordcount, 200 reducers": f"run wordcount {TEXT} --combiner -r 200",
    "wordcount, no combiner": f"run wordcount {TEXT}",
    "wordcount, CJK": "run wordcount cjk --combiner",
    "wordcount, gzip": "run wordcount text.gz --combiner",
    "wordcount, 10,000 files": "run wordcount many --combiner",
    "dedup, long common prefix": "run dedup prefixes",
    "sort, 200 reducers": f"run sort {NUMBERS} -r 200",
    "sort, sorted": "run sort sorted",
    "sort, reversed": "run sort reversed",
    "sort, all equal": "run sort equal",
    "sort, decimals": "run sort decimals",
    "join, quoted CSV": f"run join quoted.csv {ADDRESS}",
    "join, -o DIR, 7 reducers": f"run join {FACTORY} {ADDRESS} -r 7 -o $OUT/parts",
    "partitions join": f"partitions join {FACTORY} {ADDRESS}",
    "diagram join": f"diagram join {FACTORY} {ADDRESS}",
    "trace join --key": f"trace join {FACTORY} {ADDRESS} --key 7",
    "trace join, 100,000 lines": f"trace join {FACTORY} {ADDRESS} --lines 1-50000,4000001-4050000",
    "check join": f"check join {FACTORY} {ADDRESS}",
    "run on a sample": "run self-join",
    "check on a Python sample": "check mean",
}


def make_inputs() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    (FOLDER / "many").mkdir(parents=True)
    for name, command in MADE.items():
        subprocess.run(f"{command} >{name}", shell=True, check=True, cwd=FOLDER)
    subprocess.run(["split", "-l", "125", "-a", "4", TEXT, "many/"], check=True, cwd=FOLDER)
    (FOLDER / "ready").touch()


if __name__ == "__main__":
    if not (FOLDER / "ready").exists():
        make_inputs()
    for name, arguments in RUNS.items():
        with tempfile.TemporaryDirectory() as out:
            seconds, megabytes = measure(f"cd {FOLDER}; OUT={out}; {MRLENS} {arguments} >$OUT/stdout")
        print(f"{name:28}{seconds:7.3f} s {megabytes:5.0f} MB", flush=True)
