"""A process that dies at the Nth change to the disk."""

import itertools
from contextlib import contextmanager
from pathlib import Path

import pytest

from ccetl.store import disk


class Killed(BaseException):
    pass


@contextmanager
def dying_at(step, drafts=None, *, counts_derived=True):
    """From that change to the disk on, none happens, as if the process had been killed.

    Changes that stay inside the folder `drafts` are not counted. Unless it `counts_derived`, neither are those to the
    cache, the catalog and the hints.
    """
    changes, is_dead = itertools.count(), False

    def is_uncounted(path):
        is_derived = "resolved" in path.parts or "ccetl.duckdb" in path.name or "state.json" in path.name
        return (drafts and path.is_relative_to(drafts)) or (is_derived and not counts_derived)

    def failing(change):
        def attempt(*arguments):
            nonlocal is_dead
            if not all(is_uncounted(path) for path in arguments if isinstance(path, Path)):
                is_dead = next(changes) >= step
            if is_dead:
                raise Killed
            return change(*arguments)

        return attempt

    with pytest.MonkeyPatch.context() as patch:
        for name in ("create", "rename", "delete", "append_line"):
            patch.setattr(disk, name, failing(getattr(disk, name)))
        yield
