"""Runs one task of an mrjob class, with the prints, errors and replies of `runner.py`.

Pairs travel as the lines that the job's protocols make of them. An item holds records with a line
feed between them, or groups of such lines with a carriage return between them. A ROW reply holds
lines too: just one if it matters which record or line of code wrote it, and otherwise many.
"""

from __future__ import annotations

import gc
import io
import json
import linecache
import os
import re
import sys
import traceback
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from types import ModuleType
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    import mrjob_class
    import mrjob_protocols as protocols
    import runner
else:
    import mrlens_mrjob_class as mrjob_class
    import mrlens_mrjob_protocols as protocols
    import mrlens_runner as runner

BATCH_LINES = 2000
BATCH_BYTES = 1 << 20
COUNTER = re.compile(rb"reporter:counter:([^,\n]*),([^,\n]*),([-+]?\d+)\s*")
STAGES = {"map": "mapper", "combine": "combiner", "reduce": "reducer"}
MRJOBS_OWN = ("arg_parser", "options", "_passthru_arg_dests", "_file_arg_dests", "_cl_args")
MRJOBS_STREAMS = ("_stdin", "_stdout", "_stderr")


class Stderr(runner.Prints):
    """Takes Hadoop's counter reports out of what is printed."""

    follows_counter = False

    def write(self, data: Any) -> int:
        counter = COUNTER.fullmatch(data)
        if counter:
            group, name, amount = counter.groups()
            self.task.context.count((group + b": " + name).decode("utf-8", "replace"), int(amount))
        # `print` writes the end of its line apart.
        elif not (self.follows_counter and data == b"\n"):
            super().write(bytes(data).replace(b"reporter:status:", b"status: "))
        self.follows_counter = bool(counter) and not bytes(data).endswith(b"\n")
        return len(data)


class Stdout(io.RawIOBase):
    """The job's `self.stdout`, whose lines are the task's output."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.unfinished = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        *lines, self.unfinished = (self.unfinished + data).split(b"\n")
        self.task.written.extend(lines)
        if self.task.is_stepped:
            self.task.send_written()
        return len(data)


class Variables:
    """Stands in for a module before the watcher, so that it sees the job's attributes too."""

    def __init__(self, module: ModuleType, job: Any) -> None:
        self.__name__ = module.__name__
        self.module = module
        self.job = job

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        attributes: dict[str, Any] = {}
        for owner in reversed(type(self.job).__mro__):
            if owner.__module__ not in ("builtins", "mrjob.job"):
                attributes.update(vars(owner))
        attributes.update(vars(self.job))
        shown = {
            f"self.{name}": value
            for name, value in attributes.items()
            if not name.startswith("__") and name not in MRJOBS_OWN and name not in MRJOBS_STREAMS
        }
        return {**shown, **vars(self.module)}


class Task(runner.Task):
    def __init__(self, request: dict[str, Any], source: BinaryIO, sink: BinaryIO) -> None:
        super().__init__(request, source, sink)
        self.details = self.settings["details"]
        # For each file of the code pane, the lines that come before it there.
        self.lines_before: dict[str, int] = self.details.get("lines_before", {request["name"]: 0})
        self.is_stepped = self.settings["is_recorded"]
        self.written: list[bytes] = []
        self.write: protocols.Write

    def line_in_pane(self, file: str, line: int) -> int:
        return self.lines_before[file] + line if file in self.lines_before else 0

    def note_line(self, results: Any, function: Any) -> None:
        """Notes the `yield` at which a generator stands, or else the start of its function."""
        while getattr(getattr(results, "gi_yieldfrom", None), "gi_frame", None):
            results = results.gi_yieldfrom
        if frame := getattr(results, "gi_frame", None):
            self.line = self.line_in_pane(frame.f_code.co_filename, frame.f_lineno)
        elif code := getattr(function, "__code__", None):
            self.line = self.line_in_pane(code.co_filename, code.co_firstlineno)

    def send_written(self) -> None:
        batch = b"\n".join(self.written)
        if len(batch) > BATCH_BYTES:
            for line in self.written:
                self.send(runner.ROW, first=line)
        elif self.written:
            self.send(runner.ROW, first=batch)
        self.written.clear()

    def write_all(self, function: Any, results: Any) -> None:
        write = self.write
        written = self.written
        try:
            if self.is_stepped:
                for key, value in results or ():
                    self.note_line(results, function)
                    written.append(write(key, value))
                    self.send_written()
            else:
                for key, value in results or ():
                    written.append(write(key, value))
                    if len(written) >= BATCH_LINES:
                        self.send_written()
        except Exception as error:
            self.note_line(results, function)
            # Only the unpacking above fails with no deeper frame.
            if error.__traceback__ and not error.__traceback__.tb_next:
                name = getattr(function, "__name__", "the function")
                raise runner.Misuse(f"{name} must yield two things, as in `yield key, value` ({error})") from None
            raise

    def end_step(self) -> None:
        if self.watcher:
            self.watcher.look()

    def map_records(self, mapper: Any, read: protocols.Read) -> int:
        """Returns how many there were."""
        count = 0
        for _, batch in self.read_items():
            records = batch.split(b"\n")
            for self.index, record in enumerate(records, count):  # noqa: B020
                if self.settings["skip_bad"]:
                    self.map_or_skip(mapper, read, record)
                else:
                    key, value = read(record)
                    self.write_all(mapper, mapper(key, value))
                if self.watcher:
                    self.watcher.look()
            count += len(records)
        return count

    def map_or_skip(self, mapper: Any, read: protocols.Read, record: bytes) -> None:
        """A record that fails emits nothing, so its lines are held until the mapper is done with it."""
        held = []
        try:
            results = mapper(*read(record))
            for key, value in results or ():
                self.note_line(results, mapper)
                held.append((self.line, self.write(key, value)))
        except Exception as error:  # noqa: BLE001
            self.send(runner.SKIP, first=runner.utf8(runner.summary_of(error)[:200]))
            return
        for self.line, line in held:  # noqa: B020
            self.written.append(line)
            if self.is_stepped or len(self.written) >= BATCH_LINES:
                self.send_written()

    def read_groups(self, read: protocols.Read) -> Iterator[protocols.KeyValues]:
        is_json = protocols.is_standard_json(read)
        for _, batch in self.read_items():
            for group in batch.split(b"\r"):
                number = self.groups_read
                self.groups_read += 1
                if is_json and (items := protocols.read_json_group(group)):
                    yield items.pop(0), number, items
                    continue
                try:
                    yield from protocols.read_group(read, number, group)
                except Exception:
                    self.index = number
                    raise

    def read_items(self) -> Iterator[tuple[int, bytes]]:
        """Leaves `index` alone, since an item holds many records or groups."""
        while True:
            number, size = runner.ITEM.unpack(self.source.read(runner.ITEM.size))
            if size == runner.END_OF_ITEMS:
                return
            yield number, self.source.read(size)

    def values(self, first: list[Any], later: Iterator[protocols.KeyValues]) -> Iterator[Any]:
        yield from first
        for _, self.index, values in later:  # noqa: B020
            yield from values

    def reduce_groups(self, reducer: Any, read: protocols.Read) -> int:
        """Returns how many there were. mrjob joins neighbours whose keys are equal once decoded, as 1 and 1.0 are."""
        self.groups_read = 0
        for key, groups in groupby(self.read_groups(read), itemgetter(0)):
            _, self.index, first = next(groups)
            self.write_all(reducer, reducer(key, self.values(first, groups)))  # noqa: B031
            if self.watcher:
                self.watcher.look()
        return self.groups_read

    def run_stage(self, job: Any, stage: str) -> None:
        number = self.details["step"]
        step = job.steps()[number]
        read, write = job.pick_protocols(number, stage)
        self.write = protocols.faster_write(write)
        if init := step[f"{stage}_init"]:
            # The explorer has no step for a combiner's setup.
            self.index = 0 if stage == "combiner" else runner.SETUP
            self.write_all(init, init())
            self.end_step()
        run_on_items = self.map_records if stage == "mapper" else self.reduce_groups
        self.index = run_on_items(step[stage], read)
        if final := step[f"{stage}_final"]:
            self.write_all(final, final())
        self.end_step()

    def run(self) -> None:
        request = self.request
        gc.set_threshold(runner.OBJECTS_BETWEEN_COLLECTIONS)
        os.chdir(request["folder"])
        os.environ.update(self.details.get("environment", {}))
        sys.path[:0] = request["imports"]
        sys.stdout = runner.Prints(self).as_text()
        sys.stderr = Stderr(self).as_text()
        code = request["code"]
        linecache.cache[request["name"]] = (len(code), None, code.splitlines(True), request["name"])
        self.job = ModuleType("__main__")
        number = self.details["step"]
        if self.settings["kind"] == "describe":
            # The end of the input must not be left for the fork server to read.
            next(self.read_items(), None)
            job = mrjob_class.load_job(self.job, request, self.details["arguments"])
            self.send(runner.ROW, first=json.dumps(mrjob_class.describe(job, number), default=str).encode())
        else:
            stage = STAGES[self.settings["kind"]]
            arguments = [f"--step-num={number}", f"--{stage}", *self.details["arguments"]]
            job = mrjob_class.load_job(self.job, request, arguments)
            stdout = job._stdout = Stdout(self)
            if request["watcher"]:
                self.job = Variables(self.job, job)  # type: ignore[assignment]
                self.watch_variables(request["watcher"])
            self.run_stage(job, stage)
            if stdout.unfinished:
                stdout.write(b"\n")
            self.send_written()
        self.send(runner.COUNTERS, first=json.dumps(self.context.counters).encode())
        self.send(runner.DONE)

    def report(self, error: BaseException) -> None:
        for frame in traceback.extract_tb(error.__traceback__):
            self.line = self.line_in_pane(frame.filename, frame.lineno or 0) or self.line
        super().report(error)


def run_task(request: dict[str, Any], requests: int, replies: int) -> None:
    with open(requests, "rb", closefd=False) as source, open(replies, "wb", 1 << 16, closefd=False) as sink:
        task = Task(request, source, sink)
        try:
            task.run()
        except BaseException as error:  # noqa: BLE001
            task.report(error)
