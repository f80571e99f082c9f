"""Puts text into SQL as text, where a view or a macro leaves no room for a parameter."""

import glob
from datetime import date, datetime
from pathlib import Path


def literal(value: object) -> str:
    match value:
        case None:
            return "null"
        case str():
            return "'" + value.replace("'", "''") + "'"
        case datetime():
            return f"timestamptz '{value.isoformat()}'"
        case date():
            return f"date '{value.isoformat()}'"
        case float():
            return f"{value!r}::double"
        case _:
            return str(value)


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def path_literal(path: Path, pattern: str = "") -> str:
    """DuckDB reads every path as a glob. Only `pattern` is meant as one."""
    return literal(glob.escape(path.as_posix()) + pattern)
