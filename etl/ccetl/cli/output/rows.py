"""Prints rows as JSON, CSV, Markdown or a table."""

import csv
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import chain, count
from types import SimpleNamespace
from typing import Any

from ccetl.cli.output.terminal import inert
from ccetl.cli.output.values import as_markdown, as_text, to_json, without_noise

Row = Sequence[Any]
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


def print_rows(
    names: Sequence[str],
    rows: Iterable[Row],
    output: Format,
    units: Mapping[str, str] | None = None,
    main: Sequence[str] = (),
) -> None:
    """`units` are by name, as the view's header gives them. A table shows only the `main` columns, if any are named."""
    unit_of = [(units or {}).get(name) for name in names]
    cleaners = [_cleaner(name, units or {}) for name in names]
    if output is not Format.TABLE and any(cleaners):
        rows = (
            [
                clean(value) if clean and type(value) is float else value
                for clean, value in zip(cleaners, row, strict=True)
            ]
            for row in rows
        )
    match output:
        case Format.JSON:
            _print_json(names, rows)
        case Format.CSV:
            _print_csv(names, rows)
        case Format.MARKDOWN:
            _print_markdown(names, rows)
        case Format.TABLE:
            from ccetl.cli.output.table import print_table

            print_table(names, rows, unit_of, main)


def _cleaner(name: str, units: Mapping[str, str]) -> Callable[[float], float] | None:
    """No price has a digit past a billionth of a dollar. A user's own sum of dollars only loses its noise."""
    if units.get(name) == "dollars":
        return lambda amount: without_noise(round(amount, 9))
    return without_noise if name in units or "dollars" in units.values() or "usd" in name or "cost" in name else None


def _print_json(names: Sequence[str], rows: Iterable[Row]) -> None:
    keys, opening = _distinct(names), "["
    for row in rows:
        sys.stdout.write(f"{opening}\n{to_json(dict(zip(keys, row, strict=True)))}")
        opening = ","
    sys.stdout.write("[]\n" if opening == "[" else "\n]\n")


def _distinct(names: Sequence[str]) -> list[str]:
    """An object cannot hold a name twice, and `select *` over a join often does. A repeat takes a free number."""
    taken, keys = set(names), list[str]()
    for name in names:
        key = next(free for number in count(1) if (free := f"{name}_{number}") not in taken) if name in keys else name
        taken.add(key)
        keys.append(key)
    return keys


def _print_csv(names: Sequence[str], rows: Iterable[Row]) -> None:
    is_terminal = sys.stdout.isatty()

    def cell(value: object) -> str:
        text = as_text(value)
        if isinstance(value, str | bytes) and _FORMULA.match(text):
            text = f"'{text}"
        # A pipe may end at a terminal too. Line ends stay, inside quotes, since in a file they are data.
        return inert(text) if is_terminal else "\r".join(map(inert, text.split("\r")))

    # The writer quotes only the line ends that it uses itself, and a bare CR would start a row in a spreadsheet.
    lines = SimpleNamespace(write=lambda line: sys.stdout.write(line.removesuffix("\r\n") + "\n"))
    csv.writer(lines, lineterminator="\r\n").writerows(map(cell, row) for row in chain([names], rows))


def _print_markdown(names: Sequence[str], rows: Iterable[Row]) -> None:
    def line(values: Iterable[object]) -> str:
        return "| " + " | ".join(as_markdown(as_text(value)).replace("\n", "<br>") for value in values) + " |\n"

    sys.stdout.write(line(names) + "|" + "---|" * len(names) + "\n")
    sys.stdout.writelines(map(line, rows))
