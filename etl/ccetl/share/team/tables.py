"""What the library's views read on exports, in place of a warehouse's tables.

An entity that is a plain list of rows is replaced by the exports' table. One that holds totals keeps its own file, and
reads the exports where it would read the cache, so its totals are those of the rows that count.
"""

import re
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

from ccetl.base.errors import NotExportedError
from ccetl.base.sql_files import SQL
from ccetl.model.query.library import View, Views, cached_tables, shipped_views
from ccetl.model.query.quoting import identifier, literal
from ccetl.model.query.scope import Scope
from ccetl.model.query.settings_views import SETTINGS_VIEWS, has_own_prices, settings_view
from ccetl.share.export.columns import UNDATED
from ccetl.share.export.tables import TABLES, exported_name
from ccetl.share.team.finding import Export, named
from ccetl.share.team.lineage import table_types
from ccetl.share.team.repricing import over, repriced_calls
from ccetl.share.team.union import MonthTest, Union
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import TABLES as STORED

_WITH_TOTALS = ("sessions", "turns", "threads", "subagents", "commits")
BENEATH_TOTALS = {f"resolved.{table}": table for table in (*_WITH_TOTALS, "tool_calls")}
BENEATH_TOTALS |= {"resolved.calls": "usage", "exported._priced_calls": "usage", "resolved.turn_times": "turns"}
_REPLACED = [
    *(table for table in TABLES if table not in _WITH_TOTALS),
    "_priced_calls",
    "_repositories",
    "source_freshness",
]
_ABOUT_EXPORTS = ("exports", "outvoted_calls", "models")
_WITH_REPOSITORIES = """
    select own.* replace (coalesce(named.repository, own.repository) as repository)
    from exported.{} as own left join _repositories as named on own.session_id = named.session_id"""


def with_replacements(views: Views, warehouse: WarehouseFolder, *, only_spending: bool = False) -> dict[str, View]:
    """With `only_spending` no repository is asked for, so the sessions that name them need not be fetched."""
    queries = {name: f"from exported.{name}" for name in _REPLACED} | {"_source_checks": _read("_source_checks")}
    for name in [] if only_spending else _REPLACED:
        if {"repository", "session_id"} <= shipped_views()[name].columns.keys():
            queries[name] = _WITH_REPOSITORIES.format(name)
    if has_own_prices(warehouse):
        again = shipped_views()["repriced_subagents"].sql
        queries["repriced_subagents"] = over("share/prices/repriced_subagents", repriced=again)
    return dict(views) | {
        name: view.with_query(queries[view.path.stem])
        for name, view in views.items()
        if view.path.stem in queries and not view.is_own
    }


class ExportTables:
    """`warehouse` is the reader's, and gives only prices and aliases."""

    def __init__(
        self,
        exports: list[Export],
        union_of: Callable[[str, MonthTest | None], Union],
        scope: Scope,
        warehouse: WarehouseFolder,
    ) -> None:
        self._exports, self._union_of, self._scope, self._warehouse = exports, union_of, scope, warehouse
        self._is_repriced = has_own_prices(warehouse)
        self.names = [*SETTINGS_VIEWS, *(f"exported.{name}" for name in (*_REPLACED, *_ABOUT_EXPORTS))]
        self.names += [f"resolved.{table}" for table in cached_tables()]
        self.names += [f"stored.{table}" for table in (*STORED, "runs")]
        self.lacking: dict[tuple[str, str], list[Export]] = {}  # By table and column, of the tables read so far.

    def sql(self, name: str) -> str:
        schema, _, table = name.partition(".")
        if name in SETTINGS_VIEWS:
            return settings_view(name, self._warehouse)
        if beneath := BENEATH_TOTALS.get(name):
            rows = self._adapted(beneath) if _file(beneath).exists() else self._entity(beneath)
            return self._as_table(name if schema == "resolved" else table, rows, beneath)
        if schema != "exported":
            raise NotExportedError("needs what exports leave out, such as text and log files. Ask a warehouse")
        if table == "exports":
            return self._listing()
        if table == "models":
            return f"select distinct canonical_model from {self._union('usage', in_period=True).copies}"
        if table == "outvoted_calls":
            return f"select call_id, source from {self._union('usage', in_period=True).outvoted}"
        return self._entity(table, in_period=True) if table in TABLES else self._adapted(table)

    def _adapted(self, name: str) -> str:
        steps = {
            f"whole_{table}": self._entity(table) for table in sorted(set(re.findall(r"\bwhole_(\w+)", _read(name))))
        }
        if name == "source_freshness":
            steps = {"copies_sessions": f"from {self._union('sessions').copies}", "exports": self._listing()}
        elif name == "_repositories":
            steps = {"rows_sessions": f"from {self._union('sessions').rows}"}
        return over(f"share/views/{name}", **steps)

    def _entity(self, table: str, *, in_period: bool = False) -> str:
        rows = self._as_exported(table, in_period=in_period)
        if self._is_repriced and table == "usage":
            return f"select {', '.join(map(identifier, table_types()[table]))} from ({repriced_calls(rows)})"
        if self._is_repriced and table == "carried_results":
            return over(
                "share/prices/carried_results", carried=rows, repriced=repriced_calls(self._as_exported("usage"))
            )
        return rows

    def _as_exported(self, table: str, *, in_period: bool = False) -> str:
        """A hashed column is read as its stand-in unless every export has the text, so that all rows compare."""
        has_text = all(export.record.settings.with_text for export in self._exports)
        columns = [
            f"{identifier(column if has_text else exported_name(table, column))}::{kind} as {identifier(column)}"
            for column, kind in table_types()[table].items()
        ]
        return f"select {', '.join(columns)} from {self._union(table, in_period=in_period).rows}"

    def _as_table(self, name: str, rows: str, entity: str) -> str:
        """A column of the cache that its entity does not show is null."""
        unseen = {column: kind for column, kind in table_types()[name].items() if column not in table_types()[entity]}
        nothing = ", ".join(f"null::{kind} as {identifier(column)}" for column, kind in unseen.items())
        return f"({rows}) union all by name (select {nothing} where false)" if unseen else rows

    def _union(self, table: str, *, in_period: bool = False) -> Union:
        if older := [one for one in self._exports if table not in one.columns]:
            raise NotExportedError(f"needs {table}, which an older ccetl left out of {named(older)}")
        # The folders give the month of the first time column.
        moments = [column for column, kind in table_types()[table].items() if kind == "timestamp with time zone"]
        is_cut_by_period = in_period and shipped_views()[table].dated_by == moments[:1]
        union = self._union_of(table, self._is_in_period if is_cut_by_period else None)
        self.lacking |= {(table, column): exports for column, exports in union.lacking.items()}
        return union

    def _is_in_period(self, month: str) -> bool:
        """With a day to spare on each side, since months are cut in UTC."""
        since, until = self._scope.since, self._scope.until
        if month == UNDATED:
            return not since and not until
        return (not since or month >= _month_of(since, -1)) and (not until or month <= _month_of(until, 1))

    def _listing(self) -> str:
        rows = []
        for export in self._exports:
            facts = export.manifest.exported_on, export.manifest.prices
            for source in export.manifest.sources:
                rows.append(f"({', '.join(map(literal, (export.name, source, *facts)))})")
        nothing = "(null::varchar, null::varchar, null::date, null::varchar)"
        values = f"(values {', '.join([nothing, *rows])}) as exports (name, source, exported_on, prices)"
        return f"from {values} where name is not null"


def _file(name: str) -> Path:
    return SQL / f"share/views/{name}.sql"


def _read(name: str) -> str:
    return _file(name).read_text(encoding="utf-8")


def _month_of(moment: date, spare_days: int) -> str:
    try:
        return (moment + timedelta(days=spare_days)).isoformat()[:7]
    except OverflowError:
        return moment.isoformat()[:7]
