"""Says so when a view or a query needs a column that an export lacks. In the views, such a column is null."""

import re
from collections.abc import Collection, Iterable, Mapping

from ccetl.base.errors import NotExportedError, Warn
from ccetl.base.wording import first_few
from ccetl.model.query.library import View, shipped_views
from ccetl.model.query.quoting import identifier
from ccetl.share.export.columns import shared_columns
from ccetl.share.export.tables import TABLES
from ccetl.share.team.blank import table_types
from ccetl.share.team.finding import Export, named
from ccetl.share.team.lineage import Lineage

Column = tuple[str, str]
# These only name a row for people, so a view is still right without them.
_CAPTIONS = ("title", "description")


class Gaps:
    def __init__(self, lineage: Lineage, lacking: Mapping[Column, list[Export]], warn: Warn) -> None:
        self._lineage, self._lacking, self._warn = lineage, lacking, warn
        self._told: set[Column] = set()
        self._sound: set[str] = set()

    def close(self) -> None:
        self._lineage.connection.close()

    def check_view(self, view: View) -> list[str]:
        """Refuses a report if a gap decides which rows it has, or if one of its figures comes from text.

        Returns, once, the figures that come from a column which older exports lack. They would be wrong.
        """
        if view.name in self._sound or not view.is_public or (view.name in TABLES and not view.is_own):
            return []
        source, spoilt = f"from {identifier(view.name)}", []
        if view.is_own:
            self._refuse(view.name, self._named_text(view.sql, self._gaps_in(source)))
        elif self._gaps_in(source):
            key = [identifier(name) for name in view.named_in("grain") if name in view.columns]
            self._refuse(view.name, self._gaps_in(f"select {', '.join(key)} {source}") if key else ())
            relation = self._lineage.connection.sql(source)
            types = {name: kind.id for name, kind in zip(relation.columns, relation.types, strict=True)}
            figures = shared_columns(view, types)
            gaps = self._gaps_in(f"select {', '.join(map(identifier, figures)) or 1} {source}")
            self._refuse(view.name, filter(_is_text, gaps))
            spoilt = [name for name in figures if gaps and self._gaps_in(f"select {identifier(name)} {source}")]
        self._sound.add(view.name)
        return spoilt

    def check_query(self, query: str, parameters: object, tables: Collection[str]) -> None:
        gaps = self._gaps_in(query, parameters)
        self._refuse("The query", self._named_text(query, (gap for gap in gaps if gap[0] in tables)))
        self._tell(gaps)

    def tell_of_all(self) -> None:
        """For queries that ccetl will not see, or cannot plan."""
        self._tell(self._lacking)

    def _gaps_in(self, query: str, parameters: object = None) -> set[Column]:
        return self._lineage.columns_read(query, parameters) & self._lacking.keys() if self._lacking else set()

    def _named_text(self, sql: str, gaps: Iterable[Column]) -> list[Column]:
        words = set(re.findall(r"\w+", sql.lower())).difference(_CAPTIONS)
        return [gap for gap in gaps if _is_text(gap) and gap[1] in words]

    def _refuse(self, who: str, needed: Iterable[Column]) -> None:
        gaps = list(needed)
        if text := [gap for gap in gaps if _is_text(gap)]:
            raise NotExportedError(f"{who} needs text ({_listed(text)}), which was left out of {self._exports(text)}.")
        if gaps:
            raise NotExportedError(
                f"{who} needs {_listed(gaps)}, which an older ccetl left out of {self._exports(gaps)}."
            )

    def _tell(self, gaps: Iterable[Column]) -> None:
        new = set(gaps) - self._told
        self._told |= new
        if text := [gap for gap in new if _is_text(gap)]:
            self._warn(f"Text was left out of the exports, so this is null: {_listed(text)}.")
        if newer := new.difference(text):
            self._warn(
                f"An older ccetl left {_listed(newer)} out of {self._exports(newer)}. "
                "It is null there, and so are the figures of reports that need it."
            )

    def _exports(self, gaps: Iterable[Column]) -> str:
        return named([export for gap in gaps for export in self._lacking[gap]])


def _is_text(gap: Column) -> bool:
    table, column = gap
    types = {name: kind.id for name, kind in table_types()[table].items()}
    return column in types and column not in shared_columns(shipped_views()[table], types)


def _listed(gaps: Iterable[Column]) -> str:
    return first_few(sorted(f"{table}.{column}" for table, column in gaps), 8)
