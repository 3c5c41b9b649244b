"""Finds the MRJob in a user's file, and describes its steps for `src/jobs/mrjob/description.rs`."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import os
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    import runner
else:
    import mrlens_runner as runner

# This is slow, so the fork server does it once. If it fails, each task tries again and says why.
with contextlib.suppress(Exception):
    importlib.import_module("mrjob.job")

FUNCTIONS = ("mapper_init", "mapper", "mapper_final", "combiner", "reducer_init", "reducer", "reducer_final")
UNSUPPORTED_OPTIONS = {"setup": "--setup", "py_files": "--py-files", "output_dir": "--output-dir"}


class Started(BaseException):
    """Ends the user's file where mrjob would take over."""


def import_base_class() -> Any:
    try:
        return importlib.import_module("mrjob.job").MRJob
    except ImportError as error:
        install = f"{sys.executable} -m pip install"
        if error.name in ("mrjob", "mrjob.job"):
            advice = f"Install it with `{install} mrjob setuptools`"
        elif error.name == "pipes":
            advice = f"Python 3.13 dropped that module. Put it back with `{install} standard-pipes setuptools`"
        elif error.name == "distutils":
            advice = f"Python 3.12 dropped that module. Put it back with `{install} setuptools`"
        else:
            advice = f"Install it again with `{install} --force-reinstall mrjob`"
        raise runner.Misuse(
            f"this job needs mrjob, which cannot be imported ({error}). {advice}, or name another Python with --python"
        ) from None


def load_job(module: ModuleType, request: dict[str, Any], arguments: list[str]) -> Any:
    """Runs the file as the main program, as Hadoop does for each task, up to its `run()`."""
    base = import_base_class()
    started = []

    def start(job: Any) -> NoReturn:
        started.append(job)
        raise Started

    def refuse_arguments(_: Any, message: str) -> NoReturn:
        raise runner.Misuse(f"{message}. The job's own arguments go after --")

    base.execute = start
    base.run_job = start
    base.make_runner = start
    base.mr_job_script = classmethod(lambda _: request["path"])
    parser = sys.modules["mrjob.job"].ArgumentParser
    vars(sys.modules["mrjob.job"])["ArgumentParser"] = type("Parser", (parser,), {"error": refuse_arguments})
    sys.argv = [request["name"], *arguments]
    sys.modules["__main__"] = module
    module.__file__ = request["path"]
    with contextlib.suppress(Started):
        exec(compile(request["code"], request["name"], "exec", dont_inherit=True), vars(module))  # noqa: S102
    if started:
        return started[0]
    return only_class(module, base)()


def only_class(module: ModuleType, base: Any) -> Any:
    classes = {it for it in vars(module).values() if isinstance(it, type) and issubclass(it, base) and it is not base}
    leaves = [it for it in classes if not classes.intersection(it.__mro__[1:])]
    if not leaves:
        raise runner.Misuse("there is no MRJob class. Start with: class Job(MRJob):")
    if len(leaves) > 1:
        names = sorted(it.__name__ for it in leaves)
        raise runner.Misuse(f"it has the jobs {', '.join(names)}. Choose one with a last line such as {names[0]}.run()")
    return leaves[0]


def check_can_run(number: int, step: Any) -> None:
    description = step.description(number)
    name = f"step {number + 1}"
    if description["type"] == "jar":
        raise runner.Misuse(f"{name} needs a jar, which mrlens cannot run as a step. Run it alone: mrlens run FILE.jar")
    if description["type"] != "streaming":
        raise runner.Misuse(f"{name} needs Spark, and mrlens runs only MRSteps. Run it with mrjob's own -r spark")
    if step["mapper_raw"]:
        raise runner.Misuse(
            f"{name} has a mapper_raw, and mrlens reads only lines. Use a mapper, which finds its file "
            'with jobconf_from_env("mapreduce.map.input.file")'
        )
    for stage in ("mapper", "combiner", "reducer"):
        for option in (f"{stage}_cmd", f"{stage}_pre_filter"):
            if step[option]:
                raise runner.Misuse(
                    f"{name} has a {option}, which mrlens cannot run within a class. Write it as a method, "
                    "or run the command with mrlens run streaming"
                )


def check_options(job: Any) -> None:
    if job.options.args:
        raise runner.Misuse(f"the job has no argument {job.options.args[0]}. Input files go before --")
    if job.archives() or job.options.upload_archives:
        raise runner.Misuse("mrlens does not unpack ARCHIVES. Unpack them, and name their folders in DIRS")
    for option, flag in UNSUPPORTED_OPTIONS.items():
        if getattr(job.options, option, None):
            raise runner.Misuse(f"mrjob's {flag} is not supported. Leave it out; mrlens has -o and --file")


def own_functions(step: Any) -> list[dict[str, Any]]:
    """Where the step's functions are. mrjob's stand-ins for missing ones are left out."""
    functions = []
    for name in FUNCTIONS:
        function = inspect.unwrap(step[name]) if step[name] else None
        code = getattr(function, "__code__", None)
        if code and getattr(function, "__module__", "") != "mrjob.step":
            last_line = last_line_of(code)
            functions.append({"name": name, "file": code.co_filename, "first": code.co_firstlineno, "last": last_line})
    return functions


def last_line_of(code: Any) -> int:
    try:
        lines, first = inspect.getsourcelines(code)
    except OSError:
        return int(code.co_firstlineno)
    return first + len(lines) - 1


def streaming_flags(job: Any, step: Any) -> list[str]:
    """What mrjob would pass to Hadoop Streaming."""
    jobconf: dict[str, Any] = {}
    partitioner = job.partitioner()
    if job.sort_values():
        jobconf = {"stream.num.map.output.key.fields": 2, "mapreduce.partition.keypartitioner.options": "-k1,1"}
        partitioner = partitioner or "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
    for more in (job.jobconf(), job.options.jobconf, step["jobconf"]):
        jobconf.update(more or {})
    flags = []
    for name, value in jobconf.items():
        if value is not None:
            flags += ["-D", f"{name}={str(value).lower() if isinstance(value, bool) else value}"]
    classes = {
        "-partitioner": partitioner,
        "-inputformat": job.hadoop_input_format(),
        "-outputformat": job.hadoop_output_format(),
    }
    for flag, name in classes.items():
        if name:
            flags += [flag, name]
    return flags


def describe(job: Any, number: int) -> dict[str, Any]:
    check_options(job)
    steps = job.steps()
    if not steps:
        raise runner.Misuse(f"{type(job).__name__} has no steps. Start with: def mapper(self, _, line):")
    for each_number, each_step in enumerate(steps):
        check_can_run(each_number, each_step)
    step = steps[number]
    stages = step.description(number)

    files = [*job.files(), *job.dirs(), *(job.options.upload_files or ()), *(job.options.upload_dirs or ())]
    arguments = []
    for argument in job._non_option_kwargs()["extra_args"]:
        if isinstance(argument, dict):
            # A task finds the file of an `add_file_arg` in its working folder.
            name = argument["name"] or os.path.basename(argument["path"])
            files.append(f"{argument['path']}#{name}")
            arguments.append(name)
        else:
            arguments.append(argument)

    reads_keys = True
    if "reducer" in stages:
        read, _ = job.pick_protocols(number, "reducer")
        reads_keys = not type(getattr(read, "__self__", None)).__name__.endswith("ValueProtocol")
    return {
        "steps": len(steps),
        "has_mapper": "mapper" in stages,
        "has_combiner": "combiner" in stages,
        "has_reducer": "reducer" in stages,
        "reads_keys": reads_keys,
        "functions": own_functions(step),
        "flags": streaming_flags(job, step),
        "files": [os.path.expanduser(os.path.expandvars(path)) for path in files],
        "arguments": arguments,
        "environment": job.options.cmdenv or {},
    }
