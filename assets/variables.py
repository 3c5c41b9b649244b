"""Notes how a job's module variables change, so that the explorer can show them beside each step.

`runner.py` runs this only when a run is recorded. Each look costs no more than the text that is
kept, however large a variable is, and a long task is only watched for its first steps.
It imports only what `runner.py` has loaded, so that a job finds the same modules in every run.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_STEPS = 1000
MOST_VARIABLES = 30
MOST_CHARACTERS = 600  # of one value
MOST_SENT = 1 << 18  # characters, in one task
MOST_DEPTH = 6
LONGEST_STRING = 100
NUMBER_MODULES = ("decimal", "fractions", "numpy")  # NumPy shortens a long array itself
BRACKETS = {dict: "{}", list: "[]", deque: "[]", tuple: "()", set: "{}", frozenset: "{}"}


def pieces(value: Any, module: str, depth: int = 0) -> Iterator[str]:
    """A value's text, made only as far as it is read. A number is always one piece."""
    brackets = next((pair for kind, pair in BRACKETS.items() if isinstance(value, kind)), None)
    if depth > MOST_DEPTH:
        yield "…"
    elif isinstance(value, (str, bytes)):
        yield repr(value[:LONGEST_STRING]) + ("…" if len(value) > LONGEST_STRING else "")
    elif isinstance(value, int) and value.bit_length() > 256:
        yield f"<an int of {value.bit_length()} bits>"
    elif value is None or isinstance(value, (int, float, complex)) or type(value).__module__ in NUMBER_MODULES:
        yield " ".join(str(value).split())
    elif brackets:
        yield brackets[0]
        for number, item in enumerate(value):
            if number > 0:
                yield ", "
            yield from pieces(item, module, depth + 1)
            if isinstance(value, dict):
                yield ": "
                yield from pieces(value[item], module, depth + 1)
        yield brackets[1]
    elif type(value).__module__ == module and hasattr(value, "__dict__"):
        yield type(value).__name__
        yield from pieces(vars(value), module, depth + 1)
    else:
        yield f"<{type(value).__name__}>"


def describe(value: Any, module: str) -> str:
    text = ""
    try:
        for piece in pieces(value, module):
            if len(text) + len(piece) > MOST_CHARACTERS:
                size = f" ({len(value):,} items)" if isinstance(value, (dict, list, deque, tuple, set)) else ""
                return f"{text}…{size}"
            text += piece
    except Exception:  # noqa: BLE001
        # Watching must never fail a job, whatever its objects do when they are read.
        return f"<{type(value).__name__}>"
    return text


class Watcher:
    def __init__(
        self, job: ModuleType, on_change: Callable[[str, str, str], None], on_stop: Callable[[], None]
    ) -> None:
        """`on_change` gets a name, its text before (empty if it is new) and its text now."""
        self.job = job
        self.on_change = on_change
        self.on_stop = on_stop
        self.steps = 0
        self.sent = 0
        self.has_stopped = False
        self.texts = self.read()

    def read(self) -> dict[str, str]:
        variables = (
            (name, value)
            for name, value in list(vars(self.job).items())
            if not name.startswith("__") and not callable(value) and not isinstance(value, ModuleType)
        )
        return {name: describe(value, self.job.__name__) for name, value in islice(variables, MOST_VARIABLES)}

    def look(self) -> None:
        """Reports what the step that has just ended changed."""
        if self.has_stopped:
            return
        if self.steps == MOST_STEPS or self.sent > MOST_SENT:
            self.has_stopped = True
            self.on_stop()
            return
        self.steps += 1
        texts = self.read()
        for name in {**self.texts, **texts}:
            before = self.texts.get(name, "")
            now = texts.get(name, "")
            if now != before:
                self.sent += len(now)
                self.on_change(name, before, now)
        self.texts = texts

    def after_each(self, items: Iterator[Any]) -> Iterator[Any]:
        for item in items:
            yield item
            self.look()
