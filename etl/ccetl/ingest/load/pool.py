"""Worker processes that leave Ctrl-C to their parent, end with it, and never run its main script."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from types import ModuleType
from typing import Any, TypeVar

from ccetl.base.errors import CcetlError
from ccetl.base.startup import skip_unused_imports

Result = TypeVar("Result")


@contextmanager
def worker_pool(jobs: int) -> Iterator[Executor]:
    # A forked worker would inherit the warehouse's lock, and keep it after its parent was killed.
    pool = _Pool(jobs, mp_context=get_context("spawn"), initializer=_start_worker)
    try:
        yield pool
    except BrokenProcessPool as error:
        raise CcetlError("A worker was killed, perhaps for lack of memory. Try `ccetl sync --jobs 1`.") from error
    finally:
        pool.shutdown(cancel_futures=True)


class _Pool(ProcessPoolExecutor):
    def submit(self, work: Callable[..., Result], /, *arguments: Any, **keywords: Any) -> Future[Result]:
        """This is where a worker is spawned."""
        with _interrupts_held(), _main_hidden():
            return super().submit(work, *arguments, **keywords)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker spawned meanwhile inherits this, so Ctrl-C cannot draw a traceback from it while it starts."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _main_hidden() -> Iterator[None]:
    """A spawned worker first runs its parent's main script, which with no main guard would sync again and hang."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    skip_unused_imports()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
