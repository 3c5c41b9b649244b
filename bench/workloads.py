"""Seeded inputs for the five jobs and their variants. Scale 1 is 50 to 110 MB a job."""

from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.random import Generator

Scale = Callable[[int], int]
Files = dict[str, Iterable[str]]

LETTERS = np.array(list("etaoinshrdlcumwfgypbvk"))


def vocabulary(rng: Generator, count: int) -> np.ndarray:
    lengths = 2 + (np.log2(np.arange(count) + 2) / 3).astype(int) + rng.integers(0, 4, count)
    letters = "".join(LETTERS[rng.integers(0, len(LETTERS), lengths.sum())])
    ends = np.cumsum(lengths)
    return np.array([letters[e - n : e] for e, n in zip(ends, lengths)], dtype=object)


def zipf(rng: Generator, count: int, size: int) -> np.ndarray:
    weights = np.cumsum(1 / np.arange(2, count + 2))
    return np.searchsorted(weights, rng.random(size) * weights[-1])


def wordcount(rng: Generator, n: Scale) -> Files:
    words = vocabulary(rng, n(500_000))
    rows = words[zipf(rng, len(words), n(1_250_000) * 12)].reshape(-1, 12)
    return {"text.txt": map(" ".join, rows)}


def dedup(rng: Generator, n: Scale) -> Files:
    pages = vocabulary(rng, 5000)
    ids = (rng.integers(0, n(2_000_000), n(2_000_000)) * 2654435761 % 2**32).tolist()
    line = "2026-03-{:02} 10.{}.{}.{} GET /docs/{}.html 200".format
    return {"log.txt": (line(i % 28 + 1, i >> 24, i >> 16 & 255, i >> 8 & 255, pages[i % 5000]) for i in ids)}


def sort(rng: Generator, n: Scale) -> Files:
    return {"numbers.txt": map(str, rng.integers(0, 10**9, n(10_000_000)).tolist())}


def self_join(rng: Generator, n: Scale) -> Files:
    people = n(1_250_000)
    names = [f"{w}{i}" for i, w in enumerate(vocabulary(rng, 5000)[rng.integers(0, 5000, people)])]
    children = rng.permutation(np.repeat(np.arange(people), 2)).tolist()
    parents = rng.integers(0, people, len(children)).tolist()
    return {"family.tsv": (f"{names[c]}\t{names[p]}" for c, p in zip(children, parents))}


def join(rng: Generator, n: Scale) -> Files:
    words, places, rows = vocabulary(rng, 50_000), n(200_000), n(4_000_000)
    a, b = rng.integers(0, len(words), (2, rows)).tolist()
    keys = rng.permutation(places + places // 20)[zipf(rng, places + places // 20, rows)].tolist()
    return {
        "factory.tsv": (f"{words[x]} {words[y]}\t{k}" for x, y, k in zip(a, b, keys)),
        "address.tsv": (f"{k}\t{words[k % len(words)]} city" for k in rng.permutation(places).tolist()),
    }


def orders(rng: Generator, n: Scale) -> Files:
    """Orders with skewed customers and products, and a price for most products in each country."""
    rows, products = n(2_200_000), n(20_000)
    words = vocabulary(rng, 50_000)
    names = np.array([f"{a} {b}".title() for a, b in words[rng.integers(0, len(words), (n(300_000), 2))]])
    countries = np.array(["BR", "CN", "DE", "FR", "GB", "IN", "JP", "MX", "NG", "US"])
    skus = np.array([f"sku-{number:05}" for number in rng.permutation(products)])
    columns = [
        np.arange(1, rows + 1),
        (np.datetime64("2020-01-01") + rng.integers(0, 2000, rows)).astype(str),
        names[zipf(rng, len(names), rows)],
        countries[zipf(rng, len(countries), rows)],
        skus[zipf(rng, products, rows)],
        rng.lognormal(8, 1.5, rows).astype(int),
    ]
    lines = (",".join(map(str, row)) for row in zip(*(column.tolist() for column in columns)))
    prices = (f"{c},{s},{rng.integers(100, 10_000)}" for s in skus for c in countries if rng.random() < 0.95)
    return {
        "orders.csv": chain(["id,day,customer,country,sku,cents"], lines),
        "prices.csv": chain(["country,sku,price"], prices),
    }


JOBS = {"wordcount": wordcount, "dedup": dedup, "sort": sort, "self-join": self_join, "join": join, "orders": orders}


def make(job: str, folder: str, scale: float, seed: int) -> list[str]:
    """Writes the job's input once under `folder` and returns its files in argument order."""
    home = Path(folder) / f"{job}-{scale:g}-{seed}"
    index = home / "files"
    if not index.exists():
        home.mkdir(parents=True, exist_ok=True)
        files = JOBS[job](np.random.default_rng(seed), lambda full: max(4, int(full * scale)))
        for name, lines in files.items():
            with open(home / name, "w") as out:
                out.writelines(line + "\n" for line in lines)
        index.write_text(" ".join(files))
    return [str(home / name) for name in index.read_text().split()]
