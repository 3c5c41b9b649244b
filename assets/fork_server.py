"""Forks a process for each task of a Python job.

A task then starts with fresh module state, without waiting for Python to start. Where there is no
fork, the server runs one task and ends. Its arguments are the code of `runner.py` and of `batches.py`.
"""

import sys

# `python -c` looks in the current folder first, where a student's struct.py would break us.
sys.path = [folder for folder in sys.path if folder]

import gc
import json
import os
from types import ModuleType


def load(name: str, code: str) -> ModuleType:
    if name not in sys.modules:
        sys.modules[name] = ModuleType(name)
        exec(code, sys.modules[name].__dict__)  # noqa: S102
        # A task then has few objects to look through when it ends.
        gc.freeze()
    return sys.modules[name]


def read_exactly(descriptor: int, size: int) -> bytes:
    """Reads no further, because the task's own input follows."""
    data = b""
    while len(data) < size:
        more = os.read(descriptor, size - len(data))
        if not more:
            sys.exit()
        data += more
    return data


def serve(runner: ModuleType) -> None:
    # The job keeps the usual descriptors, so nothing that it does can reach the messages.
    requests = os.dup(0)
    replies = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    while True:
        (size,) = runner.SIZE.unpack(read_exactly(requests, runner.SIZE.size))
        request = json.loads(read_exactly(requests, size))
        # Another kind of job brings modules of its own, and the last of them runs its tasks.
        modules = [runner, *[load(module["name"], module["code"]) for module in request["runner_modules"]]]
        task = os.fork() if hasattr(os, "fork") else 0
        if task == 0:
            # The task ends as any Python program does: it flushes its files and runs its atexit functions.
            modules[-1].run_task(request, requests, replies)
            return
        _, status = os.waitpid(task, 0)
        executable = os.fsencode(sys.executable)
        os.write(replies, runner.REPLY.pack(runner.EXIT, 0, 0, status, len(executable), 0, 0) + executable)


runner = load("mrlens_runner", sys.argv[1])
load("mrlens_batches", sys.argv[2])
serve(runner)
