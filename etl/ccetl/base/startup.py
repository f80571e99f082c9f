"""What each of ccetl's own processes does first."""

import atexit
import gc
import os
import sys


def restart_if_ascii() -> None:
    """In an ASCII locale no other file name can be spelt, and Python settles that before any code runs."""
    if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})


def skip_unused_imports() -> None:
    """Hide numpy and pandas, which pyarrow loads wherever they are installed: half a second for nothing."""
    for name in ("numpy", "pandas"):
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]


def collect_garbage_rarely() -> None:
    """A short command makes little but modules, which Python would search for cycles many times, and again at exit."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
