"""A reduce-side join of factories and addresses, as a student would write it."""

from collections.abc import Iterator


def mapper(offset: int, line: str) -> Iterator[tuple[str, tuple[str, str]]]:
    first, second = line.split("\t")
    if first.isdigit():
        yield first, ("address", second)
    else:
        yield second, ("factory", first)


def reducer(address_id: str, values: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    factories = [name for table, name in values if table == "factory"]
    cities = [name for table, name in values if table == "address"]
    for factory in factories:
        for city in cities:
            yield factory, city
