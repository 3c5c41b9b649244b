"""Runs the tasks of a Python job for mrlens. `src/jobs/python/wire.rs` describes the messages.

The process is a small server. It forks for each task, so a task starts with fresh module state
without waiting for Python to start. Where there is no fork, it runs one task and ends.
"""

from __future__ import annotations

import sys

# `python -c` looks in the current folder first, where a student's struct.py would break us.
sys.path = [folder for folder in sys.path if folder]

import io
import json
import os
import pickle
import struct
from collections.abc import Callable, Iterator
from types import GeneratorType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

PAIR, ROW, PRINT, COUNTERS, ERROR, DONE, EXIT, SHAPE = range(8)
REPLY = struct.Struct("<BIIIIII")
ITEM = struct.Struct("<QI")
SIZE = struct.Struct("<I")
RUN = struct.Struct("<II")
FUNCTIONS = ("mapper", "combiner", "partitioner", "group", "reducer", "mapper_final", "reducer_final")
DIGITS = [b"i%d" % digit for digit in range(10)]
PRINT_BUDGET = 1 << 20
MODULE = "mrlens_job"


class Misuse(Exception):
    """The job broke a rule of mrlens, rather than one of Python."""


def utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def sized(data: bytes) -> bytes:
    return SIZE.pack(len(data)) + data


def unsized(data: bytes, at: int) -> list[bytes]:
    items, size_at, end = [], SIZE.unpack_from, len(data)
    while at < end:
        start = at + 4
        at = start + size_at(data, at)[0]
        items.append(data[start:at])
    return items


def encode(value: Any) -> bytes:
    kind = type(value)
    if kind is str:
        return b"s" + utf8(value)
    if kind is int:
        return b"i%d" % value
    if kind is float:
        return b"f%r" % value
    if kind is bool:
        return b"b%d" % value
    if kind is tuple:
        return b"t" + b"".join([sized(encode(item)) for item in value])
    if value is None:
        return b"n"
    return b"p" + sized(utf8(repr(value)[:500])) + sized(pickle.dumps(value))


def decode(data: bytes) -> Any:
    tag = data[:1]
    if tag == b"i":
        return int(data[1:])
    if tag == b"s":
        return data[1:].decode("utf-8", "surrogatepass")
    if tag == b"f":
        return float(data[1:])
    if tag == b"b":
        return data == b"b1"
    if tag == b"t":
        return tuple([decode(item) for item in unsized(data, 1)])
    return None if tag == b"n" else pickle.loads(unsized(data, 1)[1])


def decode_group(data: bytes) -> tuple[Any, list[Any]]:
    at = 4 + SIZE.unpack_from(data)[0]
    key, values = decode(data[4:at]), []
    while at < len(data):
        copies, size = RUN.unpack_from(data, at)
        at += RUN.size + size
        values += [decode(data[at - size : at])] * copies
    return key, values


def plain(key: Any) -> Any:
    """The key as a built-in type that mrlens can sort."""
    if isinstance(key, tuple):
        return tuple([plain(item) for item in key])
    if isinstance(key, float):
        if str(key) == "nan":
            raise Misuse("a key cannot be nan, because it has no place in the order")
        return float(key)
    if key is None or isinstance(key, bool):
        return key
    if isinstance(key, str):
        return str.__str__(key)
    if hasattr(key, "__index__"):
        return int(key)
    raise Misuse(f"a key must be a str, an int, a float or a tuple of them, not a {type(key).__name__}")


def jsonable(value: Any) -> Any:
    return sorted(value, key=repr) if isinstance(value, (set, frozenset)) else str(value)


def cells(value: Any) -> list[str]:
    """A key or value as it is written in the output."""
    if type(value) in (str, int):
        return [str(value)]
    if value is None:
        return []
    if isinstance(value, tuple):
        return [cell for item in value for cell in cells(item)]
    if isinstance(value, (list, dict, set, frozenset)):
        return [json.dumps(value, ensure_ascii=False, default=jsonable)]
    if isinstance(value, Iterator):
        raise Misuse("a generator cannot be written out; make a list of it first")
    return [str(value)]


def as_text(value: Any) -> bytes:
    written = cells(value)
    return encode("\t".join(written) if written else None)


class Context:
    """What a job's functions get when they take one more parameter."""

    def __init__(self, request: dict[str, Any]) -> None:
        self.file: str | None = request["file"]
        self.input: int | None = request["input"]
        self.partition: int = request["number"]
        self.reducers: int = request["reducers"]
        self.before: int = request["before"]
        self.counters: dict[str, int] = {}

    def count(self, name: str, n: int = 1) -> None:
        self.counters[str(name)] = self.counters.get(str(name), 0) + int(n)


class Prints(io.TextIOBase):
    """Stands in for stdout and stderr, and files what is printed under the current step."""

    def __init__(self, task: Task) -> None:
        self.task, self.left = task, PRINT_BUDGET

    def write(self, text: str) -> int:
        if self.left > 0:
            shown = text if len(text) < self.left else text[: self.left] + "\n[later prints are left out]\n"
            self.left -= len(text)
            self.task.send(PRINT, first=utf8(shown))
        return len(text)


class Task:
    def __init__(self, request: dict[str, Any], source: BinaryIO, sink: BinaryIO) -> None:
        self.request, self.source, self.sink = request, source, sink
        self.context = Context(request)
        self.job = ModuleType(MODULE)
        self.index = self.line = 0
        self.in_partitioner = False

    def send(self, kind: int, number: int = 0, first: bytes = b"", second: bytes = b"", third: bytes = b"") -> None:
        head = REPLY.pack(kind, self.index, self.line, number, len(first), len(second), len(third))
        self.sink.write(head + first + second + third)

    def items(self) -> Iterator[tuple[int, bytes]]:
        """The records or groups, with `index` kept at the current one, and at last one past them."""
        read, unpack = self.source.read, ITEM.unpack
        while True:
            number, size = unpack(read(ITEM.size))
            if size == 0xFFFFFFFF:
                return
            yield number, read(size)
            self.index += 1

    def function(self, name: str, parameters: int) -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(self.job, name, lambda: None)
        code = getattr(function, "__code__", None)
        if code and code.co_argcount > parameters:
            has_default = bool(getattr(function, "__defaults__", None))
            if not has_default or code.co_varnames[parameters] == "context":
                return lambda *arguments: function(*arguments, self.context)
        return function

    def drain(self, name: str, results: Any, emit: Callable[[Any, Any], None]) -> None:
        if results is None:
            return
        frame = results.gi_frame if isinstance(results, GeneratorType) else None
        if frame is None:
            self.line = getattr(getattr(getattr(self.job, name), "__code__", None), "co_firstlineno", 0)
            if not isinstance(results, (list, Iterator)):
                raise Misuse(f"{name} returned {results!r:.80}; write `yield key, value` instead of return")
        for pair in self.without_return(name, results) if frame else results:
            if frame:
                self.line = frame.f_lineno
            if (type(pair) is not tuple and not isinstance(pair, (tuple, list))) or len(pair) != 2:
                raise Misuse(f"{name} yielded {pair!r:.80}; it must yield two things, as in `yield key, value`")
            emit(pair[0], pair[1])

    def without_return(self, name: str, generator: Any) -> Iterator[Any]:
        returned = yield from generator
        if returned is not None:
            self.line = generator.gi_code.co_firstlineno
            raise Misuse(f"{name} returned {returned!r:.80}, which would be lost; write `yield` instead of return")

    def pair_sender(self, places: bool) -> Callable[[Any, Any], None]:
        group, write, head = getattr(self.job, "group", None), self.sink.write, REPLY.pack

        # This runs for every pair, and calls to `send` and `encode` would take a third of its time.
        def send_pair(key: Any, value: Any) -> None:
            first = b"s" + key.encode("utf-8", "surrogatepass") if type(key) is str else encode(plain(key))
            second = encode(plain(group(key))) if group else b""
            third = DIGITS[value] if type(value) is int and 0 <= value < 10 else encode(value)
            number = self.place(key) if places else 0
            write(
                head(PAIR, self.index, self.line, number, len(first), len(second), len(third)) + first + second + third
            )

        return send_pair

    def place(self, key: Any) -> int:
        reducers = self.context.reducers
        self.in_partitioner = True
        chosen = self.job.partitioner(key, reducers)
        if not hasattr(chosen, "__index__") or not 0 <= chosen < reducers:
            self.line = self.job.partitioner.__code__.co_firstlineno
            raise Misuse(f"partitioner sent {key!r:.80} to {chosen!r}; it must return an int from 0 to {reducers - 1}")
        self.in_partitioner = False
        return int(chosen)

    def send_text_pair(self, key: Any, value: Any) -> None:
        if cells((key, value)):
            self.send(PAIR, 0, as_text(key), b"", as_text(value))

    def send_row(self, key: Any, value: Any) -> None:
        if written := cells(key) + cells(value):
            self.send(ROW, first=utf8("\t".join(written)))

    def map(self) -> None:
        emit = self.pair_sender(self.request["places"]) if getattr(self.job, "reducer", None) else self.send_text_pair
        mapper = self.function("mapper", 2)
        for offset, line in self.items():
            self.drain("mapper", mapper(offset, line.decode("utf-8", "replace")), emit)
        self.drain("mapper_final", self.function("mapper_final", 0)(), emit)

    def groups(self, name: str, emit: Callable[[Any, Any], None]) -> None:
        function = self.function(name, 2)
        for _, group in self.items():
            self.drain(name, function(*decode_group(group)), emit)

    def run(self) -> None:
        request = self.request
        os.chdir(request["folder"])
        sys.path[:0] = request["imports"]
        sys.argv = [request["name"]]
        sys.stdout = sys.stderr = Prints(self)
        sys.modules[MODULE] = self.job
        self.job.__file__ = request["path"]
        exec(compile(request["code"], request["name"], "exec"), self.job.__dict__)  # noqa: S102
        if request["task"] == "describe":
            defined = " ".join(name for name in FUNCTIONS if getattr(self.job, name, None))
            rule = getattr(self.job, "partitioner", None)
            self.send(SHAPE, first=utf8(defined), second=utf8(rule) if isinstance(rule, str) else b"")
        elif request["task"] == "map":
            self.map()
        elif request["task"] == "combine":
            self.groups("combiner", self.pair_sender(False))
        else:
            self.groups("reducer", self.send_row)
            self.drain("reducer_final", self.function("reducer_final", 0)(), self.send_row)
        self.send(COUNTERS, first=json.dumps(self.context.counters).encode())
        self.send(DONE)

    def report(self, error: BaseException) -> None:
        import linecache
        import traceback

        name, code = self.request["name"], self.request["code"]
        linecache.cache[name] = (len(code), None, code.splitlines(True), name)
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != "<string>"]
        own = [frame.lineno for frame in frames if frame.filename == name]
        if isinstance(error, SyntaxError) and error.filename == name:
            own.append(error.lineno)
        self.line = own[-1] or 0 if own else self.line
        if isinstance(error, Misuse):
            summary, detail = str(error), ""
        else:
            summary = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
            lines = traceback.format_list(frames[-20:]) + traceback.format_exception_only(type(error), error)
            detail = "Traceback (most recent call last):\n" + "".join(lines).rstrip()
        self.send(ERROR, self.in_partitioner, utf8(summary[:2000]), utf8(detail[-8000:]))


def run_task(request: dict[str, Any], requests: int, replies: int) -> None:
    with open(requests, "rb", closefd=False) as source, open(replies, "wb", 1 << 16, closefd=False) as sink:
        task = Task(request, source, sink)
        try:
            task.run()
        except BaseException as error:  # noqa: BLE001
            task.report(error)


def read_exactly(descriptor: int, size: int) -> bytes:
    """Reads no further, because the task's own input follows."""
    data = b""
    while len(data) < size:
        more = os.read(descriptor, size - len(data))
        if not more:
            sys.exit()
        data += more
    return data


def serve() -> None:
    # The job keeps the usual descriptors, so nothing that it does can reach the messages.
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.dont_write_bytecode = True
    while True:
        request = json.loads(read_exactly(requests, SIZE.unpack(read_exactly(requests, 4))[0]))
        task = os.fork() if hasattr(os, "fork") else 0
        if task == 0:
            try:
                run_task(request, requests, replies)
            finally:
                os._exit(0)
        status, executable = os.waitpid(task, 0)[1], os.fsencode(sys.executable)
        os.write(replies, REPLY.pack(EXIT, 0, 0, status, len(executable), 0, 0) + executable)


serve()
