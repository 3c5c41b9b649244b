"""Records the real explorer stepping through the self-join, as the README's animated picture.

Run `cargo build --release`, then this, with pyte installed: `.ci/run` leaves it in target/python-tools.
"""

from __future__ import annotations

import fcntl
import itertools
import os
import pty
import re
import select
import struct
import termios
from collections.abc import Iterator
from html import escape
from pathlib import Path

import pyte

ROOT = Path(__file__).resolve().parent.parent
COMMAND = [str(ROOT / "target/release/mrlens"), "explore", "self-join"]
COLUMNS, ROWS = 80, 24
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 18, 12
RIGHT, DOWN = "\x1b[C", "\x1b[B"
# The keys that lead to each frame, and the seconds that it stays.
SCRIPT = [
    ("5" + RIGHT * 3, 2.5),
    ("1" + RIGHT, 2.5),
    ("2" + RIGHT, 1.5),
    *[(RIGHT, 0.9)] * 3,
    (RIGHT, 2.5),
    ("3", 2.5),
    (RIGHT, 1.5),
    ("4" + RIGHT * 2, 2.5),
    (RIGHT, 2.5),
    ("5" + RIGHT * 2, 1.5),
    (RIGHT, 2.5),
    ("\t\t" + DOWN + "\r", 4.0),
]
INK, PAPER = "#d8dee9", "#1b1e24"
# The colours that the explorer uses, as pyte reports them.
COLOURS = {
    "000000": PAPER,
    "cd0000": "#f2777a",
    "008700": "#8fd18a",
    "cd00cd": "#e292e0",
    "008787": "#5fd0d0",
    "5c5cff": "#82aaff",
    "7f7f7f": "#6b7385",
}


def record() -> Iterator[str]:
    screen = pyte.Screen(COLUMNS, ROWS)
    stream = pyte.ByteStream(screen)
    pid, terminal = pty.fork()
    if pid == 0:
        fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        os.execve(COMMAND[0], COMMAND, {"TERM": "xterm-256color"})

    def settle() -> None:
        while select.select([terminal], [], [], 0.3)[0]:
            stream.feed(os.read(terminal, 1 << 16))

    settle()
    for keys, _ in SCRIPT:
        os.write(terminal, keys.encode())
        settle()
        yield "".join(shape for row in range(ROWS) for shape in draw_row(screen, row))
    os.write(terminal, b"q")
    os.waitpid(pid, 0)


def draw_row(screen: pyte.Screen, row: int) -> Iterator[str]:
    cells = [screen.buffer[row][column] for column in range(COLUMNS)]
    x, y = 0, row * CELL_HEIGHT
    for (colour, bold, reverse), run in itertools.groupby(cells, lambda cell: (cell.fg, cell.bold, cell.reverse)):
        text, fill = "".join(cell.data for cell in run), COLOURS.get(colour, INK)
        if reverse:
            yield f'<rect x="{x}" y="{y}" width="{len(text) * CELL_WIDTH}" height="{CELL_HEIGHT}" fill="{fill}"/>'
        style = f'fill="{PAPER if reverse else fill}"' + ' font-weight="bold"' * bold
        # Each word is placed and stretched by itself, so that columns line up in any font.
        for word in re.finditer(r"\S+", text):
            place = f'x="{x + word.start() * CELL_WIDTH}" y="{y + 14}" textLength="{len(word[0]) * CELL_WIDTH}"'
            yield f"<text {place} {style}>{escape(word[0])}</text>"
        x += len(text) * CELL_WIDTH


def animate(frames: list[str]) -> str:
    """Where nothing is animated, the first frame stays."""
    ends = list(itertools.accumulate(seconds for _, seconds in SCRIPT))
    groups = []
    for n, (frame, start, end) in enumerate(zip(frames, [0.0, *ends], ends)):
        times = f'keyTimes="0;{start / ends[-1]:.4f};{end / ends[-1]:.4f}" dur="{ends[-1]:.1f}s"'
        turn = f'<animate attributeName="opacity" values="0;1;0" calcMode="discrete" {times} repeatCount="indefinite"/>'
        groups.append(f'<g opacity="{int(n == 0)}">{turn}{frame}</g>\n')
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15">\n'
        f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>\n'
        f'<g transform="translate({MARGIN} {MARGIN})">\n{"".join(groups)}</g></svg>\n'
    )


if __name__ == "__main__":
    (ROOT / "assets/demo.svg").write_text(animate(list(record())), encoding="utf-8")
