"""Which views a query needs, and in what order, by DuckDB's own parser."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

import duckdb

from ccetl.base.errors import CcetlError
from ccetl.model.query.library import View
from ccetl.model.query.quoting import literal

_SHIPPED_REFERENCES: dict[View, frozenset[str]] = {}


class ViewGraph:
    def __init__(self, views: Mapping[str, View], connection: duckdb.DuckDBPyConnection) -> None:
        self._views, self._connection = views, connection
        self._own_references: dict[View, frozenset[str]] = {}

    def in_order(self, names: Iterable[str], existing: Collection[str] = ()) -> list[str]:
        """The views that `names` lead to, each after those that it reads."""
        graph: dict[str, list[str]] = {}
        waiting = sorted(names)
        while waiting:
            if (name := waiting.pop()) in self._views and name not in graph and name not in existing:
                graph[name] = sorted(self.references(self._views[name]))
                waiting += graph[name]
        try:
            return [name for name in TopologicalSorter(graph).static_order() if name in graph]
        except CycleError as error:
            raise CcetlError(f"These views read each other in a circle: {', '.join(error.args[1][1:])}.") from error

    def times_read(self, view: str, names: Collection[str]) -> int:
        """By how many ways `names` lead to a view. DuckDB plans it anew for each."""
        reads = (self.references(self._views[name]) for name in names if name in self._views)
        return (view in names) + sum(self.times_read(view, inner) for inner in reads)

    def references(self, view: View) -> frozenset[str]:
        known = self._own_references if view.is_own else _SHIPPED_REFERENCES
        if view not in known:
            known[view] = self._parsed(view) - {view.name}
        return known[view]

    def tables_in(self, query: str) -> frozenset[str] | None:
        """The tables and views that a query names, without its own steps. None if it is not one plain select."""
        tree = json.loads(self._serialized(query))
        return None if tree["error"] or len(tree.get("statements", ())) != 1 else frozenset(_tables(tree))

    def columns_named_in(self, query: str) -> set[str]:
        names: set[str] = set()
        json.loads(self._serialized(query), object_hook=lambda node: names.update(node.get("column_names", ())[-1:]))
        return {name.lower() for name in names}

    def names_given_in(self, query: str) -> set[str]:
        names: set[str] = set()

        def note(node: dict[str, Any]) -> None:
            is_table = node.get("type") == "BASE_TABLE"
            names.update([] if is_table else [node.get("alias", "")], node.get("aliases", ()))
            names.update(node.get("column_name_alias", ()), [node.get("key", "")] if "value" in node else [])

        json.loads(self._serialized(query), object_hook=note)
        return names

    def _serialized(self, query: str) -> str:
        serialize = f"select json_serialize_sql({literal(query)}, skip_null := true, skip_empty := true)"
        return str(self._connection.execute(serialize).fetchall()[0][0])

    def _parsed(self, view: View) -> frozenset[str]:
        if "\0" in view.source:
            raise view.broken("It seems to be in UTF-16. Save it as UTF-8.")
        tables = self.tables_in(view.sql)
        if tables is None:
            try:
                self._connection.extract_statements(view.sql)
            except duckdb.Error as error:
                raise view.broken(error) from error
            raise view.broken("It must be one plain select.")
        return tables


def _tables(tree: Any) -> Iterator[str]:
    """A step hides the table of its name from the later steps and from the query that follows them."""
    waiting: list[tuple[Any, frozenset[str]]] = [(tree, frozenset())]
    while waiting:
        node, steps = waiting.pop()
        if type(node) is dict:
            if node.get("type") == "BASE_TABLE":
                schema, name = node.get("schema_name", "").lower(), node["table_name"].lower()
                if schema or name not in steps:
                    yield name if schema in ("", "main") else f"{schema}.{name}"
            if node.get("type") == "RECURSIVE_CTE_NODE":
                waiting.append((node.pop("left"), steps))
                steps |= {node["cte_name"].lower()}
            for step in node.pop("cte_map", {}).get("map", ()):
                waiting.append((step["value"], steps))
                steps |= {step["key"].lower()}
            node = node.values()
        waiting += [(child, steps) for child in node if type(child) in (dict, list)]
