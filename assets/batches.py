"""Calls a job's function on many records or groups, where nobody asks which line made which pair.

A call to a Python function costs more than most mappers spend on a pair. So these loops make no
call for the usual types, and leave the writing and reading to `marshal`. `marshal.rs` in
`src/jobs/python/` is the other end.
"""

from __future__ import annotations

import dis
import marshal
from collections.abc import Callable, Iterator
from types import FunctionType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    import runner
else:
    import mrlens_runner as runner

MARSHAL_VERSION = 4
BATCH_ITEMS = 1024
BATCH_BYTES = 1 << 20
IS_GENERATOR = 0x20
# These cannot change while they wait in a batch. `marshal` would refuse or mangle a subclass.
SCALARS = frozenset([str, int, float, bool, type(None)])


def only_yields(function: Any) -> bool:
    """Whether it is a generator function in which no `return` can have a value."""
    if type(function) is not FunctionType or not function.__code__.co_flags & IS_GENERATOR:
        return False
    instructions = list(dis.get_instructions(function.__code__))
    for before, instruction in zip(instructions, instructions[1:]):
        if instruction.opname == "RETURN_CONST" and instruction.argval is not None:
            return False
        follows_none = before.opname == "LOAD_CONST" and before.argval is None and not instruction.is_jump_target
        if instruction.opname == "RETURN_VALUE" and not follows_none:
            return False
    return True


def batched_key(key: Any) -> Any:
    """The key itself, or else its encoding. A float may be nan, and Python alone knows how to spell one."""
    if type(key) is int:
        return key
    if type(key) is tuple:
        for item in key:
            if type(item) is not str and type(item) is not int:
                break
        else:
            return key
    return runner.encode(runner.plain(key))


class Batches:
    def __init__(self, task: runner.Task, name: str) -> None:
        self.task = task
        self.name = name
        self.is_direct = only_yields(getattr(task.job, name))

    def function(self) -> Callable[[Any, Any], Any]:
        """The job's function, as one that always gives a generator."""
        function = self.task.function(self.name, 2)
        if self.is_direct:
            return function
        return lambda first, second: self.task.pairs_of(self.name, function(first, second))

    def blocks(self) -> Iterator[Iterator[tuple[int, Any, Any]]]:
        """The index and the two arguments of each call. The task's index ends one past the last."""
        index = 0
        for encoded_groups, data in self.task.read_items():
            block = marshal.loads(data)
            if encoded_groups:
                for at in range(0, len(block), 2):
                    if type(block[at]) is bytes:
                        block[at], block[at + 1] = runner.decode_group(block[at])
            end = index + len(block) // 2
            arguments = iter(block)
            yield zip(range(index, end), arguments, arguments)
            index = end
        self.task.index = index

    def note_line(self, results: Any) -> None:
        """For an error in what a generator has just yielded."""
        if self.is_direct and results is not None and results.gi_frame:
            self.task.line = results.gi_frame.f_lineno

    def send(self, batch: list[Any], items_together: int) -> None:
        data = marshal.dumps(batch, MARSHAL_VERSION)
        if len(data) <= BATCH_BYTES:
            self.task.send(runner.BATCH, first=data)
        else:
            # The limit on a reply's size is meant for one pair or row.
            for at in range(0, len(batch), items_together):
                self.task.send(runner.BATCH, first=marshal.dumps(batch[at : at + items_together], MARSHAL_VERSION))
        batch.clear()

    def send_pairs(self) -> None:
        """A batch has keys and values in turn. One that `marshal` cannot carry is encoded at once, as bytes."""
        task = self.task
        function = self.function()
        batch: list[Any] = []
        results = None
        try:
            for block in self.blocks():
                for task.index, first, second in block:
                    results = function(first, second)
                    for pair in results:
                        if type(pair) is not tuple or len(pair) != 2:
                            runner.check_pair(self.name, pair)
                        key, value = pair
                        if type(key) is not str:
                            key = batched_key(key)
                        if type(value) is int:
                            pass
                        elif type(value) is tuple:
                            for item in value:
                                if type(item) not in SCALARS:
                                    value = runner.encode(value)
                                    break
                        elif type(value) not in SCALARS:
                            value = runner.encode(value)
                        batch.append(key)
                        batch.append(value)
                        if len(batch) >= BATCH_ITEMS:
                            self.send(batch, 2)
        except Exception:
            self.note_line(results)
            raise
        self.send(batch, 2)

    def send_rows(self) -> None:
        """A batch has the text of each row."""
        task = self.task
        function = self.function()
        batch: list[str] = []
        results = None
        try:
            for block in self.blocks():
                for task.index, first, second in block:
                    results = function(first, second)
                    for pair in results:
                        if type(pair) is not tuple or len(pair) != 2:
                            runner.check_pair(self.name, pair)
                        key, value = pair
                        if type(key) is str and (type(value) is str or type(value) is int):
                            batch.append(f"{key}\t{value}")
                        elif written := runner.cells(key) + runner.cells(value):
                            batch.append("\t".join(written))
                        if len(batch) >= BATCH_ITEMS:
                            self.send(batch, 1)
        except Exception:
            self.note_line(results)
            raise
        self.send(batch, 1)
