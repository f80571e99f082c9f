"""dbt sources for an export, with descriptions and tests of each table's key, made from the views' own headers."""

import re
from typing import Any

import orjson

from ccetl.share.export.columns import Table

_HEADER = """\
# dbt sources for the ccetl export beside this file. Copy it into a dbt project's models folder.
# With dbt-duckdb, name the export: dbt build --vars '{ccetl_export: PATH}'
"""
_LOCATION = "read_parquet('{{ var(\"ccetl_export\") }}/{name}/*/*.parquet', hive_partitioning = true)"


def dbt_sources(tables: list[Table]) -> str:
    source = {
        "name": "ccetl",
        "description": "The use of coding agents, exported by ccetl.",
        "config": {"meta": {"external_location": _LOCATION}},
        # dbt would read any other name as a template.
        "tables": [_table(table) for table in tables if re.fullmatch(r"\w+", table.view.name)],
    }
    # JSON is YAML, and needs no care over quoting.
    document = orjson.dumps({"version": 2, "sources": [source]}, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    return _HEADER + document.decode()


def _table(table: Table) -> dict[str, Any]:
    key = table.key
    is_one_id = len(key) == 1 and table.view.subject == "entities"
    columns = [
        {"name": column.name, "description": _as_text(column.description), "data_type": column.type}
        | ({"data_tests": ["unique", "not_null"]} if is_one_id and column.name in key else {})
        for column in table.columns
    ]
    joined = " || '|' || ".join(f"coalesce(cast(\"{name}\" as varchar), '')" for name in key)
    unique = {"unique": {"name": f"{table.view.name}_has_its_grain", "arguments": {"column_name": joined}}}
    return {
        "name": table.view.name,
        "description": _as_text(table.view.description),
        "data_tests": [unique] if key and not is_one_id else [],
        "columns": columns,
    }


def _as_text(description: str) -> str:
    """dbt renders a description as a Jinja template."""
    return re.sub(r"\{(?=[{%#])", "{ ", description)
