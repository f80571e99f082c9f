"""A process that dies at the Nth change to the disk."""

import itertools
from contextlib import contextmanager
from pathlib import Path

import pytest

from ccetl.store import disk


class Killed(BaseException):
    pass


@contextmanager
def dying_at(step, drafts=None):
    """From that change to the disk on, none happens, as if the process had been killed.

    Changes that stay inside the folder `drafts` are not counted.
    """
    changes, is_dead = itertools.count(), False

    def failing(change):
        def attempt(*arguments):
            nonlocal is_dead
            if not (drafts and all(path.is_relative_to(drafts) for path in arguments if isinstance(path, Path))):
                is_dead = next(changes) >= step
            if is_dead:
                raise Killed
            return change(*arguments)

        return attempt

    with pytest.MonkeyPatch.context() as patch:
        for name in ("create", "rename", "delete", "append_line"):
            patch.setattr(disk, name, failing(getattr(disk, name)))
        yield
