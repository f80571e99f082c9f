"""A process that dies at the Nth change to the disk."""

import itertools
from contextlib import contextmanager

import pytest

from ccetl.store import disk


class Killed(BaseException):
    pass


@contextmanager
def dying_at(step):
    """From that change to the disk on, none happens, as if the process had been killed."""
    changes = itertools.count()

    def failing(change):
        def attempt(*arguments):
            if next(changes) >= step:
                raise Killed
            return change(*arguments)

        return attempt

    with pytest.MonkeyPatch.context() as patch:
        for name in ("create", "rename", "delete", "append_line"):
            patch.setattr(disk, name, failing(getattr(disk, name)))
        yield
