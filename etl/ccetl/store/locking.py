"""One writer at a time. The OS releases a lock when its holder dies, so there is never a stale one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

BUSY = "Another ccetl is writing to the warehouse"


class BusyError(Exception):
    """Another process has the lock."""


@contextmanager
def exclusive(lock_file: Path, on_wait: Callable[[str], None], *, waits: bool = True) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file)
    try:
        lock.acquire(timeout=0)
    except Timeout as error:
        if not waits:
            raise BusyError from error
        on_wait(f"Waiting for another ccetl that is writing to {lock_file.parent}.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
