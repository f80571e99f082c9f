"""The strings of a page without text, which are those that an export would hold."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import Any

from ccetl.answers.dashboard.queries import query_text
from ccetl.model.pseudonyms.expressions import Pseudonyms
from ccetl.model.query.database import Database
from ccetl.model.query.engine import duckdb_errors

Row = dict[str, Any]

# The columns that ccetl words itself. Any other must fit the shape of its name.
_OWN_WORDS = {"flags", "finding", "advice", "subject"}
_PLACES = ("project", "repository")
# Advice on any other topic names skills, servers, files or agents.
_NAMELESS_TOPICS = {"cache_lifetime", "compaction", "tool_results", "repeated_reads"}
_ACTIONS = {
    "memory": "Shorten a memory file",
    "hook": "Have a hook print less",
    "subagent_model": "Try a type of subagent on Sonnet",
}


class Names:
    """With text, it leaves every string as it is."""

    def __init__(self, database: Database, *, with_text: bool) -> None:
        self.with_text, self._database = with_text, database
        self._connection = database.connection.cursor()
        self._places: dict[str, dict[str, str]] = {column: {} for column in _PLACES}
        # A team's exports have pseudonymised the places already, and its reader may have no warehouse.
        self._pseudonyms = Pseudonyms() if with_text or database.exports else Pseudonyms.of(database.warehouse)
        if not (with_text or database.exports):
            places = database.rows(query_text("every_place"))
            for column in _PLACES:
                self._places[column] = self._told_apart(column, list({row[column] for row in places} - {None}))

    def place(self, column: str, name: str | None) -> str | None:
        if name is None or self.with_text:
            return name
        return name if self._database.exports else self._places[column].get(name, "unknown")

    def location(self, place: str | Path | None) -> str | None:
        """Of the warehouse or the exports, for a flag: from the home folder, or else by its own name alone."""
        if place is None or self.with_text or "://" in str(place):
            return None if place is None else str(place)
        path, home = Path(place), Path.home().resolve()
        return f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else path.name

    def for_filter(self, column: str, name: str | None) -> str | None:
        """What selects the same place. That is the name that is shown, unless it would take in others too."""
        known = self._places[column]
        if name is None or not known or (name not in known and name == PureWindowsPath(name).name):
            return name
        name = self._as_spelt(column, name)
        shown = known.get(name)
        namesakes = [place for place in known if shown in (place, PureWindowsPath(place).name)]
        return shown if shown == name or namesakes == [name] else self._pseudonyms.pseudonymised(name)

    def for_source(self, label: str | None) -> str | None:
        """A machine's label is shown as it is, unless it was given as a path."""
        is_path = label is not None and label != PureWindowsPath(label).name
        return self._pseudonyms.pseudonymised(label) if is_path and not self.with_text else label

    def of_filter(self, column: str, name: str | None) -> str | None:
        """A filter's value as the page's tables name that place."""
        return name and (self._places[column].get(self._as_spelt(column, name)) or self.for_filter(column, name))

    def _as_spelt(self, column: str, name: str) -> str:
        """Windows takes a path in any case, and with either slash."""
        known = self._places[column]
        return (
            name if name in known else next((it for it in known if PureWindowsPath(it) == PureWindowsPath(name)), name)
        )

    def of_rows(self, columns: list[str], rows: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
        if self.with_text:
            return rows
        cells = [list(zip(_kinds(dict(zip(columns, row, strict=True))), row, strict=True)) for row in rows]
        strings = {cell for row in cells for cell in row if isinstance(cell[1], str) and cell[0] not in _OWN_WORDS}
        shown: dict[tuple[str, str], str | None] = {}
        for kind in {kind for kind, _ in strings}:
            values = [value for other, value in strings if other == kind]
            shown |= {(kind, value): name for value, name in zip(values, self._shown(kind, values), strict=True)}
        return [
            tuple(shown.get(cell, cell[1]) if isinstance(cell[1], str) else cell[1] for cell in row) for row in cells
        ]

    def of_advice(self, row: Row) -> Row:
        if self.with_text or row["topic"] in _NAMELESS_TOPICS:
            return row
        is_a_count = row["topic"].startswith("unused_")
        action = row["action"] if is_a_count else _ACTIONS.get(row["topic"], "Change a setting")
        return row | {"action": action, "evidence": None, "how": "The command below names which, and says how."}

    def _shown(self, kind: str, values: list[str]) -> Iterable[str | None]:
        if kind == "source":
            return map(self.for_source, values)
        if kind in _PLACES:
            return [self.place(kind, value) for value in values]
        return [None] * len(values) if kind == "key" else self._through(self._pseudonyms.shown(kind, "value"), values)

    def _through(self, expression: str, values: list[str]) -> list[str]:
        with duckdb_errors():
            query = f"select list_transform($values::varchar[], lambda value: {expression})"
            return list(self._connection.execute(query, {"values": values}).fetchall()[0][0])

    def _told_apart(self, column: str, places: list[str]) -> dict[str, str]:
        names = self._through(self._pseudonyms.shown(column, "value"), places)
        ids, counts = self._through(self._pseudonyms.pseudonym(column, "value"), places), Counter(names)
        named = zip(places, names, ids, strict=True)
        return {place: name if counts[name] == 1 else f"{name} ({its_id[:6]})" for place, name, its_id in named}


def _kinds(row: Row) -> list[str]:
    """A column `name` holds whatever its row's `subject` says."""
    return [row["subject"] if column == "name" else column for column in row]
