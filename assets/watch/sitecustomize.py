"""Python imports this as it starts, since mrlens puts its folder first on PYTHONPATH.

It removes every sign of that, starts the watching, and imports the real sitecustomize. Python 2 must be able to run it.
"""

import os
import sys

report_path = os.environ.pop("MRLENS_WATCH_REPORT", "")
# A program in a pipeline has the shell as its parent, and its lines are not the task's.
is_the_task = os.environ.pop("MRLENS_WATCH_PARENT", "") == str(os.getppid())
folder, separator, other_folders = os.environ.pop("PYTHONPATH", "").partition(os.pathsep)
if separator:
    os.environ["PYTHONPATH"] = other_folders

if is_the_task and sys.version_info[:2] >= (3, 7):  # noqa: UP036
    import mrlens_watch

    mrlens_watch.start(report_path)

sys.path[:] = [entry for entry in sys.path if entry != folder]
this_module = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # noqa: F401
except ImportError:
    sys.modules["sitecustomize"] = this_module
