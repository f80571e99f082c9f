"""Prints rows as JSON, CSV, Markdown or a table."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from ccetl.cli.options import Format
from ccetl.cli.terminal import inert

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Row = Sequence[Any]
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_MARKDOWN_SYNTAX = re.compile(r"[\\|`*\[\]<>&~]|(?<!\w)_|_(?!\w)")


def print_result(result: "DuckDBPyConnection", output: Format) -> None:
    print_rows([column[0] for column in result.description], _fetch(result), output)


def print_rows(names: Sequence[str], rows: Iterable[Row], output: Format) -> None:
    match output:
        case Format.JSON:
            _print_json(names, rows)
        case Format.CSV:
            _print_csv(names, rows)
        case Format.MARKDOWN:
            _print_markdown(names, rows)
        case Format.TABLE:
            from ccetl.cli.table import print_table

            print_table(names, rows)


def to_json(value: object) -> str:
    """Control codes are escaped by JSON itself; the others that a terminal obeys are escaped here."""
    text = json.dumps(_plain(value), ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", text)


def as_markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", inert(text))


def _fetch(result: "DuckDBPyConnection") -> Iterator[Row]:
    from ccetl.query.database import duckdb_errors

    with duckdb_errors():
        while rows := result.fetchmany(2048):
            yield from rows


def _print_json(names: Sequence[str], rows: Iterable[Row]) -> None:
    # An object cannot hold a name twice, and `select *` over a join often does.
    keys = [
        f"{name}_{names[:index].count(name)}" if name in names[:index] else name for index, name in enumerate(names)
    ]
    opening = "["
    for row in rows:
        sys.stdout.write(f"{opening}\n{to_json(dict(zip(keys, row, strict=True)))}")
        opening = ","
    sys.stdout.write("[]\n" if opening == "[" else "\n]\n")


def _print_csv(names: Sequence[str], rows: Iterable[Row]) -> None:
    is_terminal = sys.stdout.isatty()

    def cell(value: object) -> str:
        text = _as_text(value)
        if isinstance(value, str) and _FORMULA.match(text):
            text = f"'{text}"
        return inert(text) if is_terminal else text

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(cell, names))
    writer.writerows(map(cell, row) for row in rows)


def _print_markdown(names: Sequence[str], rows: Iterable[Row]) -> None:
    def line(values: Iterable[object]) -> str:
        return "| " + " | ".join(as_markdown(_as_text(value)).replace("\n", "<br>") for value in values) + " |\n"

    sys.stdout.write(line(names) + "|" + "---|" * len(names) + "\n")
    sys.stdout.writelines(map(line, rows))


def _as_text(value: object) -> str:
    plain = _plain(value)
    return "" if plain is None else plain if isinstance(plain, str) else to_json(plain)


def _plain(value: object) -> Any:
    match value:
        case None | bool() | int() | str():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case date() | time():
            return value.isoformat()
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case bytes():
            return value.decode(errors="backslashreplace")
        case _:
            return str(value)
