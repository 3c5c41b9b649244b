"""Times the real explorer in a pseudo-terminal of 160x45: from a key press to the last byte of its screen."""

from __future__ import annotations

import fcntl
import os
import pty
import re
import select
import signal
import struct
import sys
import termios
import time

from compare import MRLENS, inputs

RIGHT, LEFT, UP, DOWN, END, ESC = "\x1b[C", "\x1b[D", "\x1b[A", "\x1b[B", "\x1b[F", "\x1b"
# Each draw ends by hiding the cursor.
FRAME_END = re.compile(rb"\x1b\[\?25l")
# The first step's sentence has one of these words, and shows once the run has ended.
READY = re.compile(rb"records|brackets")
STEPS = [RIGHT] * 12 + [LEFT] * 4 + ["v", RIGHT, "v", "\t", DOWN, "J", "J", UP]


class Explorer:
    def __init__(self, arguments: list[str]) -> None:
        self.started = time.perf_counter()
        self.pid, self.fd = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 45, 160, 0, 0))
            os.execve(MRLENS, [MRLENS, "explore", *arguments], {**os.environ, "TERM": "xterm-256color"})

    def wait_for(self, text: re.Pattern[bytes]) -> float:
        seen = b""
        while not text.search(seen):
            seen = seen[-16:] + os.read(self.fd, 1 << 16)
        return time.perf_counter()

    def drain(self, quiet: float) -> float:
        """Reads until the screen has been still for a while, and returns when it last changed."""
        last = time.perf_counter()
        while select.select([self.fd], [], [], quiet)[0]:
            os.read(self.fd, 1 << 16)
            last = time.perf_counter()
        return last

    def press(self, key: str) -> float:
        """Milliseconds until the next screen."""
        self.drain(0.02)
        start = time.perf_counter()
        os.write(self.fd, key.encode())
        return 1000 * (self.wait_for(FRAME_END) - start)

    def work(self, keys: str) -> float:
        """Milliseconds until work in the background has ended too. Its progress bar ticks meanwhile."""
        self.drain(0.02)
        start = time.perf_counter()
        os.write(self.fd, keys.encode())
        return 1000 * (self.drain(0.4) - start)

    def close(self) -> float:
        """The peak memory in MB."""
        os.kill(self.pid, signal.SIGKILL)
        peak = os.wait4(self.pid, 0)[2].ru_maxrss
        os.close(self.fd)
        return peak * 1024 / 1e6


def large(job: str, options: list[str]) -> None:
    files = inputs(job)
    explorer = Explorer([job, *files, *options])
    first = explorer.wait_for(FRAME_END) - explorer.started
    ready = explorer.wait_for(READY) - explorer.started
    tours = {f"phase {phase}": [phase, *STEPS] for phase in "123456"}
    tours["late steps"] = ["3", *[LEFT] * 12, "4", *[LEFT] * 8, "6", *[LEFT] * 8, END]
    tours["overview"] = ["5", "o", *[RIGHT] * 8, "o"]
    tours["boundary"] = ["3", "B", *[RIGHT] * 10, "\t", *["\x1b[6~"] * 5, ESC, "L", "w", "L"]
    # Enter in the lab follows a reducer's heaviest key.
    tours["hot key"] = ["L", "\r", "2", *[RIGHT] * 8, "3", RIGHT, "4", "5", "v", "\t", "J", "J", "v", "6", ESC]
    times = {name: sorted(explorer.press(key) for key in keys) for name, keys in tours.items()}
    p95 = {name: presses[len(presses) * 95 // 100] for name, presses in times.items()}
    worst = max(p95, key=lambda name: p95[name])
    search, rerun = explorer.work("2/no such text\r"), explorer.work("r")
    size = sum(map(os.path.getsize, files)) / 1e6
    print(
        f"{' '.join([job, *options]):22} first screen {1000 * first:.0f} ms  run {ready:.1f} s  "
        f"worst p95 {p95[worst]:.1f} ms ({worst})  failed search {search:.0f} ms  "
        f"more reducers {rerun / 1000:.1f} s  memory {explorer.close() / size:.1f}x input",
        flush=True,
    )
    if "-v" in sys.argv:
        print("   ", "  ".join(f"{name} {p95[name]:.1f}/{times[name][-1]:.1f}" for name in times))


def small() -> None:
    explorer = Explorer(["self-join"])
    print(f"sample: first screen {1000 * (explorer.wait_for(READY) - explorer.started):.0f} ms", flush=True)
    explorer.close()
    explorer = Explorer(["mean"])
    explorer.wait_for(READY)
    explorer.work("e#")
    print(f"Python sample: Ctrl-S to the new screen {explorer.work(chr(19)):.0f} ms", flush=True)
    explorer.close()


if __name__ == "__main__":
    small()
    for job in ["wordcount", "dedup", "sort", "self-join", "join"]:
        large(job, [])
    large("wordcount", ["--combiner"])
    large("join", ["-r", "1000"])
    large("sort", ["-r", "1000"])
