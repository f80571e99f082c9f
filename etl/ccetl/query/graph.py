"""Which views a query needs, in what order, and which of them it should compute only once."""

import json
import re
from collections import Counter
from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter
from typing import Any

import duckdb

from ccetl.errors import CcetlError
from ccetl.query.library import View
from ccetl.query.quoting import identifier, literal
from ccetl.store.generation import TABLES

STORED = tuple(f"stored.{table}" for table in (*TABLES, "prices", "runs"))
# Parsing is slow, and shipped views are regular enough to do without. A test holds this to the parser's answer.
_SHIPPED_REFERENCE = re.compile(r"(?<!distinct )\b(?:from|join)\s+([\w.]+)")
_SHIPPED_STEP = re.compile(r"(\w+) as (?:not )?(?:materialized )?\($", re.MULTILINE)


class ViewGraph:
    def __init__(self, views: dict[str, View], connection: duckdb.DuckDBPyConnection) -> None:
        self._views, self._connection = views, connection
        self._references: dict[str, Counter[str]] = {}

    def knows(self, name: str) -> bool:
        return name in self._views or name in STORED

    def plan(self, uses: Counter[str], existing: Collection[str] = ()) -> dict[str, bool]:
        """All that `uses` leads to, each after what it reads, and whether to compute it once."""
        graph: dict[str, Counter[str]] = {}
        names = set(uses)
        while names := names - graph.keys() - set(existing):
            graph |= {name: self.references(name) for name in sorted(names)}
            names = {table for references in graph.values() for table in references}
        try:
            plan = {name: False for name in TopologicalSorter(graph).static_order() if name in graph}
        except CycleError as error:
            raise CcetlError(f"These views read each other in a circle: {', '.join(error.args[1][1:])}.") from error
        uses = uses.copy()
        for name in reversed(plan):
            if uses[name] > 1 and name in self._views and self._views[name].is_worth_reusing:
                plan[name], uses[name] = True, 1
            uses.update({table: count * uses[name] for table, count in graph[name].items()})
        return plan

    def flattened(self, name: str) -> str:
        """A view as one query over the stored tables.

        DuckDB expands a view anew wherever it is named, which for views in layers takes minutes. A step is bound once.
        """
        steps = [
            f"{identifier(step)} as {'materialized' if is_reused else 'not materialized'} ({self._views[step].sql}\n)"
            for step, is_reused in self.plan(Counter([name])).items()
            if step in self._views and step != name
        ]
        return f"{'with ' if steps else ''}{', '.join(steps)} select * from ({self._views[name].sql}\n)"

    def references(self, name: str) -> Counter[str]:
        if name not in self._references:
            view = self._views.get(name)
            tables = Counter[str]() if view is None else self._parsed(view) if view.is_own else _scanned(view)
            self._references[name] = Counter({table: count for table, count in tables.items() if self.knows(table)})
        return self._references[name]

    def tables_in(self, query: str) -> Counter[str] | None:
        """How often a query names each table, or None if it is not one plain select."""
        ((text,),) = self._connection.execute(f"select json_serialize_sql({literal(query)})").fetchall()
        tables: Counter[str] = Counter()
        steps: set[str] = set()

        def visit(node: dict[str, Any]) -> dict[str, Any]:
            if node.get("type") == "BASE_TABLE":
                schema = node["schema_name"].lower()
                tables[("" if schema in ("", "main") else f"{schema}.") + node["table_name"].lower()] += 1
            elif "cte_map" in node:
                steps.update(step["key"].lower() for step in node["cte_map"]["map"])
            return node

        tree = json.loads(text, object_hook=visit)
        if tree["error"] or len(tree["statements"]) != 1:
            return None
        # A step can have the name of the view that it reads.
        return Counter({name: count for name, count in tables.items() if name not in steps or name in self._views})

    def _parsed(self, view: View) -> Counter[str]:
        if "\0" in view.source:
            raise view.broken("It seems to be in UTF-16. Save it as UTF-8.")
        tables = self.tables_in(view.sql)
        if tables is None:
            try:
                self._connection.extract_statements(view.sql)
            except duckdb.Error as error:
                raise view.broken(error) from error
            raise view.broken("It must be one plain select.")
        del tables[view.name]
        return tables


def _scanned(view: View) -> Counter[str]:
    code = re.sub("--.*", "", view.sql)
    steps = set(_SHIPPED_STEP.findall(code))
    return Counter(name for name in _SHIPPED_REFERENCE.findall(code) if name not in steps)
