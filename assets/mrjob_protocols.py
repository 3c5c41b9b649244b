"""Reads and writes lines with a job's own protocols.

Most of mrjob's time goes into setting up `json` for each key and each value. So its standard JSON
protocol has a faster equal here, which gives the same bytes and the same objects.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

Read = Callable[[bytes], tuple[Any, Any]]
Write = Callable[[Any, Any], bytes]
# A decoded key, the number of the group that it is in, and its values.
KeyValues = tuple[Any, int, list[Any]]

SCAN_JSON = vars(json.JSONDecoder())["scan_once"]


def is_standard_json(method: Any) -> bool:
    protocol = type(getattr(method, "__self__", None))
    return protocol.__module__ == "mrjob.protocol" and protocol.__name__ == "StandardJSONProtocol"


def faster_write(write: Write) -> Write:
    make_encoder = vars(json.encoder)["c_make_encoder"]
    if not is_standard_json(write) or not make_encoder:
        return write
    quote = json.encoder.encode_basestring_ascii
    pieces = make_encoder(None, json.JSONEncoder().default, quote, None, ": ", ", ", False, False, True)
    join = "".join

    def write_json(key: Any, value: Any) -> bytes:
        key_text = quote(key) if type(key) is str else join(pieces(key, 0))
        value_text = value if type(value) is int else join(pieces(value, 0))
        return f"{key_text}\t{value_text}".encode()

    return write_json


def read_group(read: Read, number: int, group: bytes) -> Iterator[KeyValues]:
    """A protocol of the job's own may find several keys in what Hadoop takes for one group."""
    for key, pairs in groupby(map(read, group.split(b"\n")), itemgetter(0)):
        yield key, number, [value for _, value in pairs]


def read_json_group(group: bytes) -> list[Any] | None:
    """The key and then all values, read as one JSON array. `None` if the lines are not such pairs."""
    key, _, rest = group.partition(b"\t")
    try:
        text = (b"[%b,%b]" % (key, rest.replace(b"\n%b\t" % key, b","))).decode()
        items: list[Any]
        items, end = SCAN_JSON(text, 0)
    except (ValueError, StopIteration):
        return None
    return items if end == len(text) and len(items) == group.count(b"\n") + 2 else None
