"""Runs one task of a Python job for mrlens. `fork_server.py` calls `run_task`.

`wire.rs` and `reply.rs` in `src/jobs/python/` describe the messages.
"""

from __future__ import annotations

import gc
import io
import json
import os
import pickle
import struct
import sys
from collections.abc import Callable, Iterator
from types import FunctionType, GeneratorType, MethodType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

PAIR, ROW, PRINT, COUNTERS, ERROR, DONE, EXIT, DESCRIPTION, SKIP, VARIABLE, UNWATCHED, BATCH = range(12)
REPLY = struct.Struct("<BIIIIII")
ITEM = struct.Struct("<QI")
SIZE = struct.Struct("<I")
COPIES = struct.Struct("<II")
HOOKS = ("mapper_init", "mapper_final", "reducer_init", "reducer_final")
FUNCTIONS = ("mapper", "combiner", "partitioner", "group", "reducer", *HOOKS)
DIGITS = [b"i%d" % digit for digit in range(10)]
END_OF_ITEMS = 0xFFFFFFFF
SETUP = 0xFFFFFFFF  # in place of the number of a record or a group
PRINT_BUDGET = 1 << 20
SHOWN_CHARACTERS = 500
MODULE = "mrlens_job"
TAKES_VARARGS = 0x04
# More than a block and a batch hold, so that only the job's own garbage starts the collector.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


class Misuse(Exception):
    """The job broke a rule of mrlens, rather than one of Python."""


def utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def sized(data: bytes) -> bytes:
    return SIZE.pack(len(data)) + data


def unsized(data: bytes, at: int) -> list[bytes]:
    """The sized items from `at` to the end."""
    items = []
    size_at = SIZE.unpack_from
    end = len(data)
    while at < end:
        start = at + 4
        at = start + size_at(data, at)[0]
        items.append(data[start:at])
    return items


def encode(value: Any, measure: bool = False) -> bytes:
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
        return b"t" + b"".join([sized(encode(item, measure)) for item in value])
    if value is None:
        return b"n"
    size = b"%d" % text_size(value) if measure else b""
    return b"p" + sized(utf8(shown(value))) + sized(pickle.dumps(value)) + sized(size)


def shown(value: Any) -> str:
    """The start of a value's text. A Counter or a defaultdict reads as the dict that it is."""
    text = dict.__repr__(value) if isinstance(value, dict) else repr(value)
    if len(text) <= SHOWN_CHARACTERS:
        return text
    start = text[:SHOWN_CHARACTERS]
    whole_items, comma, _ = start.rpartition(", ")
    return (whole_items + comma or start) + "…"


def text_size(value: Any) -> int:
    """The bytes that a value takes in the output or, if it cannot be written there, in its repr."""
    try:
        return len(utf8("\t".join(cells(value))))
    except Exception:  # noqa: BLE001
        return len(utf8(repr(value)))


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
    key = decode(data[4:at])
    values = []
    while at < len(data):
        copies, size = COPIES.unpack_from(data, at)
        at += COPIES.size + size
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
    if getattr(key, "shape", None) == ():
        return plain(key.item())
    raise Misuse(f"a key must be a str, an int, a float or a tuple of them, not a {type(key).__name__}")


def jsonable(value: Any) -> Any:
    """The value in the types of JSON. NumPy's own text for an array would leave items out."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, dict):
        return {key.item() if hasattr(key, "item") else key: jsonable(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        value = sorted(value, key=repr)
    if isinstance(value, (list, tuple)):
        return [jsonable(item) for item in value]
    return jsonable(value.tolist()) if hasattr(value, "tolist") else str(value)


def cells(value: Any) -> list[str]:
    """A key or value as it is written in the output."""
    if type(value) in (str, int):
        return [str(value)]
    if value is None:
        return []
    if isinstance(value, tuple):
        return [cell for item in value for cell in cells(item)]
    if isinstance(value, (list, dict, set, frozenset)) or (hasattr(value, "tolist") and getattr(value, "ndim", True)):
        return [json.dumps(jsonable(value), ensure_ascii=False)]
    if isinstance(value, Iterator):
        raise Misuse("a generator cannot be written out; make a list of it first")
    return [str(value)]


def as_text(value: Any) -> bytes:
    written = cells(value)
    return encode("\t".join(written) if written else None)


class Context:
    """What a job's functions get when they take one more parameter."""

    def __init__(self, task: dict[str, Any]) -> None:
        self.file: str | None = task["file"]
        self.input: int | None = task["input"]
        self.partition: int = task["number"]
        self.reducers: int = task["reducers"]
        self.before: int = task["pairs_before_partition"]
        self.records: int = task["input_lines"]
        self.counters: dict[str, int] = {}

    def count(self, name: str, n: int = 1) -> None:
        self.counters[str(name)] = self.counters.get(str(name), 0) + int(n)


class Prints(io.RawIOBase):
    """Lies under stdout and stderr, and files what is printed under the current step."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.process = os.getpid()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        text = bytes(data)
        # A process that the job has forked must not write among the task's replies.
        if self.task.sink.closed or os.getpid() != self.process:
            return os.write(2, text)
        room = PRINT_BUDGET - self.task.printed
        self.task.printed += len(text)
        if room > 0:
            self.task.send(PRINT, first=text if len(text) < room else text[:room] + b"\n[later prints are left out]\n")
        return len(text)

    def as_text(self) -> io.TextIOWrapper:
        self.name = "<stdout>"
        return io.TextIOWrapper(self, "utf-8", "backslashreplace", write_through=True)


def undecorated(function: Any) -> Any:
    """The function whose parameters count. A decorator's `wrapper(*args)` passes on all that it gets."""
    seen = []
    while not hasattr(function, "__code__") or function.__code__.co_flags & TAKES_VARARGS:
        seen.append(function)
        held = [cell.cell_contents for cell in getattr(function, "__closure__", None) or ()]
        held += getattr(function, "__dict__", {}).values()
        candidates = [getattr(function, "__wrapped__", None), *[it for it in held if isinstance(it, FunctionType)]]
        inner = [it for it in candidates if it is not None and it not in seen]
        if not inner:
            break
        function = inner[0]
    return function


def takes_context(function: Any, parameters: int) -> bool:
    function = undecorated(function)
    code = getattr(function, "__code__", None)
    parameters += isinstance(function, MethodType)
    if not code or code.co_argcount <= parameters:
        return False
    return not function.__defaults__ or code.co_varnames[parameters] == "context"


def check_pair(name: str, pair: Any) -> None:
    if not isinstance(pair, (tuple, list)) or len(pair) != 2:
        raise Misuse(f"{name} yielded {pair!r:.80}; it must yield two things, as in `yield key, value`")


def summary_of(error: BaseException) -> str:
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"


class Task:
    def __init__(self, request: dict[str, Any], source: BinaryIO, sink: BinaryIO) -> None:
        self.request = request
        self.settings = request["task"]
        self.source = source
        self.sink = sink
        self.context = Context(self.settings)
        self.job = ModuleType(MODULE)
        self.index = 0  # of the current record or group
        self.line = 0  # of the job's code
        self.printed = 0  # bytes
        self.in_partitioner = False
        self.watcher: Any = None

    def send(self, kind: int, number: int = 0, first: bytes = b"", second: bytes = b"", third: bytes = b"") -> None:
        head = REPLY.pack(kind, self.index, self.line, number, len(first), len(second), len(third))
        self.sink.write(head + first + second + third)

    def watch_variables(self, source: str) -> None:
        """`source` is the text of `variables.py`."""

        def send_change(name: str, before: str, now: str) -> None:
            self.send(VARIABLE, 0, utf8(name), utf8(before), utf8(now))

        namespace: dict[str, Any] = {}
        exec(source, namespace)  # noqa: S102
        self.watcher = namespace["Watcher"](self.job, send_change, lambda: self.send(UNWATCHED))

    def items(self) -> Iterator[tuple[int, bytes]]:
        items = self.read_items()
        return self.watcher.after_each(items) if self.watcher else items

    def read_items(self) -> Iterator[tuple[int, bytes]]:
        """The records or groups, with `index` kept at the current one, and at last one past them."""
        read = self.source.read
        unpack = ITEM.unpack
        while True:
            number, size = unpack(read(ITEM.size))
            if size == END_OF_ITEMS:
                return
            yield number, read(size)
            self.index += 1

    def function(self, name: str, parameters: int) -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(self.job, name, lambda: None)
        context = self.context
        if not takes_context(function, parameters):
            return function
        if parameters == 0:
            return lambda: function(context)
        return lambda first, second: function(first, second, context)

    def emit_all(self, name: str, results: Any, emit: Callable[[Any, Any], None]) -> None:
        for pair in self.pairs_of(name, results):
            emit(pair[0], pair[1])

    def pairs_of(self, name: str, results: Any) -> Iterator[Any]:
        """The pairs in what a function gave, with `line` kept at the code that made each."""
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
            check_pair(name, pair)
            yield pair

    def without_return(self, name: str, generator: Any) -> Iterator[Any]:
        returned = yield from generator
        if returned is not None:
            self.line = generator.gi_code.co_firstlineno
            raise Misuse(f"{name} returned {returned!r:.80}, which would be lost; write `yield` instead of return")

    def pair_sender(self, uses_own_partitioner: bool) -> Callable[[Any, Any], None]:
        group = getattr(self.job, "group", None)
        write = self.sink.write
        head = REPLY.pack
        measure = self.settings["is_recorded"]

        # This runs for every pair, and calls to `send` and `encode` would take a third of its time.
        def send_pair(key: Any, value: Any) -> None:
            first = b"s" + key.encode("utf-8", "surrogatepass") if type(key) is str else encode(plain(key))
            second = encode(plain(group(key))) if group else b""
            third = DIGITS[value] if type(value) is int and 0 <= value < 10 else encode(value, measure)
            number = self.partition(key) if uses_own_partitioner else 0
            write(
                head(PAIR, self.index, self.line, number, len(first), len(second), len(third)) + first + second + third
            )

        return send_pair

    def partition(self, key: Any) -> int:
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

    def set_up(self, name: str, emit: Callable[[Any, Any], None]) -> None:
        if not getattr(self.job, name, None):
            return
        self.index = SETUP
        self.emit_all(name, self.function(name, 0)(), emit)
        if self.watcher:
            self.watcher.look()
        self.index = 0

    def map(self) -> None:
        if getattr(self.job, "reducer", None):
            emit = self.pair_sender(self.settings["uses_own_partitioner"])
        else:
            emit = self.send_text_pair
        self.set_up("mapper_init", emit)
        if self.settings["is_batched"]:
            self.batches("mapper").send_pairs()
        else:
            self.run_on_records(emit)
        self.emit_all("mapper_final", self.function("mapper_final", 0)(), emit)

    def run_on_records(self, emit: Callable[[Any, Any], None]) -> None:
        mapper = self.function("mapper", 2)
        for offset, line in self.items():
            try:
                self.emit_all("mapper", mapper(offset, line.decode("utf-8", "replace")), emit)
            except Exception as error:
                if not self.settings["skip_bad"] or self.in_partitioner or isinstance(error, Misuse):
                    raise
                self.send(SKIP, first=utf8(summary_of(error)[:200]))

    def combine(self) -> None:
        if self.settings["is_batched"]:
            self.batches("combiner").send_pairs()
        else:
            self.run_on_groups("combiner", self.pair_sender(False))

    def reduce(self) -> None:
        self.set_up("reducer_init", self.send_row)
        if self.settings["is_batched"]:
            self.batches("reducer").send_rows()
        else:
            self.run_on_groups("reducer", self.send_row)
        self.emit_all("reducer_final", self.function("reducer_final", 0)(), self.send_row)

    def batches(self, name: str) -> Any:
        return sys.modules["mrlens_batches"].Batches(self, name)

    def run_on_groups(self, name: str, emit: Callable[[Any, Any], None]) -> None:
        function = self.function(name, 2)
        for _, group in self.items():
            self.emit_all(name, function(*decode_group(group)), emit)

    def run(self) -> None:
        request = self.request
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        os.chdir(request["folder"])
        sys.path[:0] = request["imports"]
        sys.argv = [request["name"]]
        sys.stdout = Prints(self).as_text()
        sys.stderr = Prints(self).as_text()
        sys.modules[MODULE] = self.job
        self.job.__file__ = request["path"]
        code = compile(request["code"], request["name"], "exec", dont_inherit=True)
        exec(code, self.job.__dict__)  # noqa: S102
        if request["watcher"]:
            self.watch_variables(request["watcher"])
        if self.settings["kind"] == "describe":
            defined = " ".join(name for name in FUNCTIONS if getattr(self.job, name, None))
            partitioner = getattr(self.job, "partitioner", None)
            partitioner_name = partitioner if isinstance(partitioner, str) else ""
            self.send(DESCRIPTION, first=utf8(defined), second=utf8(partitioner_name))
        elif self.settings["kind"] == "map":
            self.map()
        elif self.settings["kind"] == "combine":
            self.combine()
        else:
            self.reduce()
        if self.watcher:
            self.watcher.look()
        for stream in (sys.stdout, sys.stderr):
            if not getattr(stream, "closed", True):
                stream.flush()
        self.send(COUNTERS, first=json.dumps(self.context.counters).encode())
        self.send(DONE)

    def report(self, error: BaseException) -> None:
        import linecache
        import traceback

        name = self.request["name"]
        code = self.request["code"]
        linecache.cache[name] = (len(code), None, code.splitlines(True), name)
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != "<string>"]
        own_lines = [frame.lineno for frame in frames if frame.filename == name]
        if isinstance(error, SyntaxError) and error.filename == name:
            own_lines.append(error.lineno)
        if own_lines:
            self.line = own_lines[-1] or 0
        if isinstance(error, Misuse):
            summary = str(error)
            detail = ""
        else:
            summary = summary_of(error)
            lines = traceback.format_list(frames[-20:]) + traceback.format_exception_only(type(error), error)
            detail = "Traceback (most recent call last):\n" + "".join(lines).rstrip()
        if self.watcher:
            self.watcher.look()
        self.send(ERROR, self.in_partitioner, utf8(summary[:2000]), utf8(detail[-8000:]))


def run_task(request: dict[str, Any], requests: int, replies: int) -> None:
    with open(requests, "rb", closefd=False) as source, open(replies, "wb", 1 << 16, closefd=False) as sink:
        task = Task(request, source, sink)
        try:
            task.run()
        except BaseException as error:  # noqa: BLE001
            task.report(error)
