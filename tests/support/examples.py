"""The logs of many tests in one warehouse, since resolving one costs more than all the rest of a small test."""

from collections import Counter
from typing import NamedTuple

import pytest

from builders import Log
from ccetl.model.query.scope import Scope
from shortcuts import load_template


class Example(NamedTuple):
    """Answers from one project alone."""

    home: object
    project: str

    def rows(self, query, **filters):
        return self.home.rows(query, Scope(project=self.project, **filters))

    def column(self, query):
        return [value for (value,) in self.rows(query)]


class Examples:
    def __init__(self):
        self._builders = []

    def add(self, build):
        """Makes a fixture of `build(log)`, which fills the log and may return more.

        The session and its project are named after the function.
        """
        self._builders.append(build)

        @pytest.fixture(name=build.__name__)
        def fixture(home, tmp_path_factory):
            load_template(self._sync, home, tmp_path_factory)
            return Example(home, build.__name__)

        return fixture

    def _sync(self, home):
        ids = Counter()
        for build in self._builders:
            main = Log(build.__name__, cwd=f"/work/{build.__name__}")
            logs = [main, *(build(main) or ())]
            messages = [record.get("message", {}) for log in logs for record in log.records]
            ids.update({log.session for log in logs})
            ids.update({message["id"] for message in messages if "id" in message})
            for log in logs:
                home.write(log)
        assert [name for name, count in ids.items() if count > 1] == [], "One example would be a copy of another."
        home.sync()
