"""Notes when a Streaming program reads and writes each line, and reports that in a file as it exits.

A moment is the number of reads so far. The read that finds the end of the input counts too. The report has one fact
to a line, and src/jobs/streaming/watch.rs reads it.
"""

from __future__ import annotations

import atexit
import io
import os
import sys

# Importing typing would slow the start of every task.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, TracebackType
    from typing import Any, Callable

MOST_PRINTED_CHARACTERS = 1 << 20


class Watch:
    def __init__(self) -> None:
        self.moment = 0
        self.has_seen_end = False
        self.is_in_readline = False
        self.reading_line = 0
        self.failed_line = 0
        # The first thing that the program did which hides its lines from us.
        self.obstacle = ""
        self.text_writes: list[str] = []
        self.binary_writes: list[str] = []
        self.prints: dict[int, list[str]] = {}
        self.printed_characters = 0

    def give_up(self, obstacle: str) -> None:
        self.obstacle = self.obstacle or obstacle

    def read_line(self, readline: Callable[[int], Any], size: int, line_end: str | bytes) -> Any:
        self.is_in_readline = True
        try:
            line = readline(size)
        except UnicodeError:
            self.give_up("undecodable")
            raise
        finally:
            self.is_in_readline = False
        if line.endswith(line_end):
            self.moment += 1
            if self.moment <= 2:
                # The first read may be that of a header, and the second is then the loop's.
                self.reading_line = line_in_script(sys._getframe(2))
        elif line or size == 0:
            self.give_up("blocks")
        elif not self.has_seen_end:
            self.has_seen_end = True
            self.moment += 1
        return line

    def read_block(self, size: int | None) -> None:
        if not self.is_in_readline:
            self.give_up("everything" if size is None or size < 0 else "blocks")

    def note_writes(self, stream: Any, writes: list[str], is_text: bool) -> None:
        real_write = stream.write

        def write(data: Any) -> Any:
            written = real_write(data)
            line_ends = data.count("\n") if is_text else bytes(data).count(b"\n")
            if line_ends:
                writes.append(f"write {self.moment} {line_in_script(sys._getframe(1))} {line_ends}")
            return written

        stream.write = write

    def note_prints(self, stream: Any) -> None:
        real_write = stream.write

        def write(text: str) -> Any:
            written = real_write(text)
            self.printed_characters += len(text)
            if self.printed_characters <= MOST_PRINTED_CHARACTERS:
                self.prints.setdefault(self.moment, []).append(text)
            return written

        stream.write = write

    def note_wrapping(self, stream: Any) -> None:
        """A new text layer asks this of its stream. It then holds lines back, so we would see them too late."""
        real_seekable = stream.seekable

        def seekable() -> Any:
            self.give_up("wrapped-stdout")
            return real_seekable()

        stream.seekable = seekable

    def note_crash(self) -> None:
        real_hook = sys.excepthook

        def hook(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
            entry = traceback
            while entry:
                if is_in_script(entry.tb_frame):
                    self.failed_line = entry.tb_lineno
                # The traceback must read as it does without us.
                if entry.tb_next and entry.tb_next.tb_frame.f_globals is globals():
                    entry.tb_next = None
                entry = entry.tb_next
            self.printed_characters = MOST_PRINTED_CHARACTERS + 1
            real_hook(kind, error, traceback)

        sys.excepthook = hook

    def report(self, path: str, process: int) -> None:
        if os.getpid() != process:
            return
        facts = [f"read {self.moment - self.has_seen_end} {self.moment} {self.reading_line}"]
        facts.append(f"script {os.path.basename(sys.argv[0]) if sys.argv else ''}")
        facts.append(f"failed {self.failed_line}")
        if self.obstacle:
            facts.append(f"obstacle {self.obstacle}")
        # Text reaches the binary layer too, but later.
        facts += self.text_writes or self.binary_writes
        for moment, texts in self.prints.items():
            facts += [f"print {moment} {line}" for line in "".join(texts).splitlines()]
        with open(path, "w", encoding="utf-8", errors="replace") as file:
            file.write("\n".join(facts))


WATCH = Watch()


class BinaryInput(io.BufferedReader):
    def readline(self, size: Any = -1) -> Any:
        return WATCH.read_line(super().readline, size, b"\n")

    def readlines(self, hint: Any = -1) -> Any:
        WATCH.read_block(hint)
        return super().readlines(hint)

    def read(self, size: Any = -1) -> Any:
        WATCH.read_block(size)
        return super().read(size)

    def read1(self, size: Any = -1) -> Any:
        WATCH.read_block(1)
        return super().read1(size)

    def readinto(self, buffer: Any) -> Any:
        WATCH.read_block(1)
        return super().readinto(buffer)


class TextInput(io.TextIOWrapper):
    """Iteration, input(), fileinput and csv all come through readline."""

    mode = "r"

    def readline(self, size: Any = -1) -> Any:
        return WATCH.read_line(super().readline, size, "\n")

    def readlines(self, hint: Any = -1) -> Any:
        WATCH.read_block(hint)
        return super().readlines(hint)

    def read(self, size: Any = -1) -> Any:
        WATCH.read_block(size)
        return super().read(size)


def is_in_script(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") == "__main__" and frame.f_code.co_filename != "<string>"


def line_in_script(frame: FrameType | None) -> int:
    """The line of the main script that is running, or that called the module which is."""
    while frame and not is_in_script(frame):
        frame = frame.f_back
    return frame.f_lineno if frame else 0


def start(report_path: str) -> None:
    raw = io.FileIO(0, "rb", closefd=False)
    raw.name = "<stdin>"
    stdin = TextInput(BinaryInput(raw), sys.stdin.encoding, sys.stdin.errors, None if os.name == "nt" else "\n")
    vars(sys).update(stdin=stdin, __stdin__=stdin)
    WATCH.note_writes(sys.stdout, WATCH.text_writes, is_text=True)
    WATCH.note_writes(sys.stdout.buffer, WATCH.binary_writes, is_text=False)
    WATCH.note_wrapping(sys.stdout.buffer)
    WATCH.note_prints(sys.stderr)
    WATCH.note_crash()
    atexit.register(WATCH.report, report_path, os.getpid())
