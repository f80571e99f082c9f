"""Says so when a view or a query needs a column that an export lacks. In the views, such a column is null."""

from collections.abc import Collection, Iterable, Mapping

from ccetl.base.errors import NotExportedError, Warn
from ccetl.base.wording import first_few
from ccetl.model.query.library import View, Views
from ccetl.model.query.view_graph import ViewGraph
from ccetl.share.export.tables import TABLES, exported_name
from ccetl.share.team.finding import Export, named
from ccetl.share.team.lineage import Column, lineage_of

# These only name a row for people, so a view is still right without them.
_CAPTIONS = ("title", "description")


class Gaps:
    """`lacking` has the exports that each column is missing from. It grows as tables are opened."""

    def __init__(self, views: Views, graph: ViewGraph, lacking: Mapping[Column, list[Export]], warn: Warn) -> None:
        self._views, self._graph, self._lacking, self._warn = views, graph, lacking, warn
        self._told: set[Column] = set()
        self._checked: set[str] = set()

    def check_view(self, view: View) -> list[str]:
        """Refuses a report if a gap decides which rows it has, or if one of its figures comes from text.

        The first time, it returns the figures that come from a column which older exports lack. They would be wrong.
        """
        if view.name in self._checked or not view.is_public or (view.name in TABLES and not view.is_own):
            return []
        spoilt = []
        if view.is_own:
            self.check_query(view.sql, view.name)
        else:
            lineage = lineage_of(view.path.stem)
            self._refuse(view.name, self._gaps_among(lineage.read_for(view.named_in("grain"))))
            self._refuse(view.name, filter(_is_text, self._gaps_among(lineage.read_for(lineage.figures))))
            spoilt = [name for name in lineage.figures if self._gaps_among(lineage.read_for([name]))]
        self._checked.add(view.name)
        return spoilt

    def check_query(self, query: str, who: str = "The query") -> None:
        """Refuses a query that names a column of text which was not exported."""
        names = self._graph.columns_named_in(query) - self._graph.names_given_in(query) - {*_CAPTIONS}
        asked = {(table, name) for table in self._graph.tables_in(query) or () for name in names}
        self._refuse(who, filter(_is_text, self._gaps_among(asked)))

    def tell_of_query(self, query: str, result_columns: Iterable[str]) -> None:
        """The columns of its result show what a `*` in it stands for."""
        if self._graph.tables_in(query) is None:
            self.tell_of_all()
        else:
            self._tell(self._gaps_among(self._read_by(query, set(result_columns))))

    def tell_of_all(self) -> None:
        """For queries that ccetl will not see, or cannot parse."""
        self._tell(self._lacking)

    def _read_by(self, query: str, wanted: set[str]) -> set[Column]:
        wanted = wanted | self._graph.columns_named_in(query)
        read: set[Column] = set()
        for view in filter(None, map(self._views.get, self._graph.tables_in(query) or ())):
            read |= self._read_by(view.sql, wanted) if view.is_own else lineage_of(view.path.stem).read_for(wanted)
        return read

    def _gaps_among(self, columns: Collection[Column]) -> set[Column]:
        return self._lacking.keys() & columns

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
    """A hashed column is no text here, since its stand-in is read in its place."""
    table, column = gap
    return column not in lineage_of(table).figures and exported_name(table, column) == column


def _listed(gaps: Iterable[Column]) -> str:
    return first_few(sorted(f"{table}.{column}" for table, column in gaps), 8)
