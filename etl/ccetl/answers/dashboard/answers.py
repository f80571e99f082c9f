"""Gathers what the page holds: the rows of each query, filed by the repository and the period that they are for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from ccetl.answers.dashboard import comparison
from ccetl.answers.dashboard.commands import Commands
from ccetl.answers.dashboard.names import Names
from ccetl.answers.dashboard.periods import periods_of
from ccetl.answers.dashboard.queries import Queries

Rows = dict[str, list[tuple[Any, ...]]]  # By query.

_OF_SESSIONS = ("sessions", "contexts")
_ADVICE_COLUMNS = ["action", "saving_usd", "basis", "is_bound", "how", "evidence", "trade_off"]


@dataclass
class Repository:
    """The one with no name is all of them together."""

    name: str | None  # As the page shows it.
    flags: str
    answers: Rows = field(default_factory=lambda: defaultdict(list))
    periods: dict[int, Rows] = field(default_factory=lambda: defaultdict(lambda: defaultdict(list)))


class Answers:
    def __init__(self, queries: Queries, commands: Commands, names: Names, today: date) -> None:
        self._names = names
        self._queries, self._commands, self._today = queries, commands, today
        self.columns: dict[str, list[str]] = {}
        self._make_choices()
        queries.keep("_peaks")
        for name in queries.names_in("by_choice"):
            for row in self._asked(name, keys=2):
                self.repositories[row[0]].periods[row[1]][name].append(row[2:])
        for name in queries.names_in("by_repository"):
            for row in self._asked(name, keys=1):
                self.repositories[row[0]].answers[name].append(row[1:])
        self.whole: Rows = {name: self._asked(name) for name in queries.names_in("whole", "team", "text")}

    def total(self, column: str) -> Any:
        """Of all time and all repositories. None if there is no prompt or call."""
        rows = self.repositories[0].periods[0].get("totals")
        return rows[0][self.columns["totals"].index(column)] if rows else None

    def add_advice(self, advice: Iterable[dict[str, Any]], in_force: Iterable[dict[str, Any]]) -> None:
        self.columns["in_force"] = ["action", "saving_usd"]
        self.whole["in_force"] = [(row["action"], row["saving_usd"]) for row in in_force]
        self.columns["advice"] = _ADVICE_COLUMNS
        self.whole["advice"] = [tuple(map(self._names.of_advice(row).get, _ADVICE_COLUMNS)) for row in advice]

    def add_changes(self, drivers: comparison.Drivers) -> None:
        """With no start, the whole page has no period before it, and the first period that has one stands in."""
        comparisons = comparison.Comparisons(self._queries.rows("drivers"), drivers, self._commands)
        whole = self.periods[:1] if self._commands.scope.since else self.periods
        self.columns["change"] = comparison.COLUMNS
        for name, repository in zip(self._repository_names, self.repositories, strict=True):
            for number, rows in repository.periods.items():
                rows["change"] = comparisons.first_of(name, [self.periods[number]] if number else whole)

    def describe_sessions(self, *, with_titles: bool) -> None:
        """Adds a title, and the command that opens it, to each row about a session. Its id is the row's first value."""
        choices = [rows for repository in self.repositories for rows in repository.periods.values()]
        lists = [rows[name] for rows in choices for name in _OF_SESSIONS if name in rows]
        ids = {row[0] for rows in lists for row in rows} - {None}
        titles = dict(self._queries.ask("titles", {"ids": list(ids)}).rows) if with_titles and ids else {}
        pseudonymised = {key for key in ids if key.startswith("other-")}
        described = {key: (titles.get(key), self._commands.opening(key)) for key in ids - pseudonymised}
        for rows in lists:
            rows[:] = [(*row, *described.get(row[0], (None, None))) for row in rows]
        for name in _OF_SESSIONS:
            self.columns[name] += ["title", "command"]

    def _make_choices(self) -> None:
        queries = self._queries
        queries.keep("_activity")
        days = [day for (day,) in queries.ask("days").rows]
        self.periods = periods_of(days, self._today, *self._commands.filtered_days())
        queries.keep("_periods", {end: [getattr(period, end) for period in self.periods] for end in ("since", "until")})
        queries.keep("_places")
        queries.define_macros()
        ((names, self.repository_count),) = queries.ask("repositories").rows
        self._repository_names = [None, *names]
        self.repositories = [
            Repository(self._names.place("repository", name), self._commands.repository_flags(name))
            for name in self._repository_names
        ]

    def _asked(self, name: str, keys: int = 0) -> list[tuple[Any, ...]]:
        """The first `keys` columns say where a row is filed."""
        table = self._queries.ask(name)
        self.columns[name] = table.columns[keys:]
        return self._names.of_rows(table.columns, table.rows)
