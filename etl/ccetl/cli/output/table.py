"""Rows as a table for people.

A table that is too wide gives way in steps: headings wrap, and text is cut. Where the main columns are named, the least
important are then left out. Otherwise columns with one value move to a footnote, and those that still do not fit
continue in a table below. Numbers are never cut.

rich.Table is not used, since it takes fifty times as long, and holds every row in memory.
"""

import pickle
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice, zip_longest
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from ccetl.base.wording import counted
from ccetl.cli.output import layout
from ccetl.cli.output.cells import NO_GROUP, formatter, is_number
from ccetl.cli.output.layout import clip, clip_start, hanging, one_line, pad, width_of
from ccetl.cli.output.terminal import note, say

_GAP = "  "
_BATCH_ROWS = 1000
_SPOOL_BYTES = 8_000_000
# Text is cut this far to keep a table in one piece, and less far once it is in several anyway.
_TIGHT_TEXT, _ROOMY_TEXT = 18, 30
_ID_START = 9  # Commands take the start of an id.
_HEADING_WORD = re.compile(r"[^_ ]*[_ ]|[^_ ]+")


@dataclass(eq=False)
class _Column:
    index: int
    name: str
    first: str
    is_numeric: bool = False
    is_time: bool = False
    varies: bool = False
    widest: int = 0
    width: int = 0

    def measure(self, values: Sequence[Any], cells: Sequence[str]) -> None:
        example = next((value for value in values if value is not None and value is not NO_GROUP), None)
        self.is_numeric |= is_number(example)
        self.is_time |= isinstance(example, date)
        self.varies = self.varies or cells.count(self.first) < len(cells)
        self.widest = max(self.widest, *map(width_of, cells))

    @property
    def is_id(self) -> bool:
        return self.name.endswith(("session_id", "agent_id"))

    @property
    def whole(self) -> int:
        return max(self.widest, width_of(self.name))

    def narrowest(self, text_width: int) -> int:
        text_width = _ID_START if self.is_id else text_width
        heading = max(map(width_of, _HEADING_WORD.findall(self.name)), default=1)
        values = self.widest if self.is_numeric or self.is_time else min(self.widest, text_width)
        return max(values, min(heading, _TIGHT_TEXT), 2)

    def heading(self) -> list[str]:
        lines = [""]
        for word in _HEADING_WORD.findall(self.name):
            if lines[-1] and width_of(lines[-1] + word) > self.width:
                lines.append("")
            lines[-1] += word
        return lines

    def fit(self, cell: str) -> str:
        if self.whole > self.width:
            is_path = self.name.endswith(("project", "path", "pull_request"))
            cell = (clip_start if is_path else clip)(cell, self.width)
        return pad(cell, self.width, to_right=self.is_numeric)


def print_table(
    names: Sequence[str], rows: Iterable[Sequence[Any]], units: Sequence[str | None], main: Sequence[str] = ()
) -> None:
    """`main` names the only columns to show, the most important first."""
    rows, width = iter(rows), layout.screen_width()
    sample = list(islice(rows, _BATCH_ROWS))
    if not sample:
        note("No rows.")
        return
    # Widths are known only after the last row, so the cells wait in a file.
    with SpooledTemporaryFile(_SPOOL_BYTES) as spool:
        columns, row_numbers = _spool(names, units, sample, rows, spool)
        columns = _main_columns(columns, main, width) or columns
        hidden = len(names) - len(columns)
        if len(sample) == 1 and not hidden and (_span(column.whole for column in columns) > width):
            _print_record(names, units, sample[0], width)
            return
        constant = [] if _fits(columns, width, _TIGHT_TEXT) else _constant(columns)
        shown = [column for column in columns if column not in constant]
        is_key = len({str(row[shown[0].index]) for row in sample}) == len(sample)
        key = shown[0] if is_key and shown[0].narrowest(_ROOMY_TEXT) < width / 2 else row_numbers
        is_cut = False
        for number, panel in enumerate(_panels(shown, key, width)):
            sys.stdout.write("\n" if number else "")
            _print_panel(panel, _unspool(spool))
            is_cut |= any(column.widest > column.width for column in panel)
    if constant:
        say("\n" + hanging("In every row: ", ", ".join(f"{c.name}={c.first or 'null'}" for c in constant), width))
    if hidden:
        more = f"To see {counted(hidden, 'more column')}, add --columns all."
        say(f"\n{more} --format csv cuts no text." if is_cut else f"\n{more}")
    elif is_cut:
        note("Long text is cut (…). --format json, csv or markdown has it whole.")


def _main_columns(columns: list[_Column], main: Sequence[str], width: int) -> list[_Column]:
    """As many as fit in one table, in the order of `columns`."""
    chosen = [column for name in dict.fromkeys(main) for column in columns if column.name.lower() == name]
    # Text is cut short only to keep the first four.
    while len(chosen) > 2 and not _fits(chosen, width, _ROOMY_TEXT if len(chosen) > 4 else _TIGHT_TEXT):
        chosen.pop()
    return [column for column in columns if column in chosen]


def _spool(
    names: Sequence[str],
    units: Sequence[str | None],
    sample: list[Sequence[Any]],
    rest: Iterator[Sequence[Any]],
    spool: IO[bytes],
) -> tuple[list[_Column], _Column]:
    """Writes batches of cells, column by column, with the rows' numbers as a last column."""
    writers = [formatter(unit, values) for unit, values in zip(units, zip(*sample, strict=True), strict=True)]
    columns, count = list[_Column](), 0
    for batch in chain([sample], iter(lambda: list(islice(rest, _BATCH_ROWS)), [])):
        values = [*zip(*batch, strict=True), range(count + 1, count + len(batch) + 1)]
        cells = [[_cell(write(value)) for value in of] for write, of in zip([*writers, str], values, strict=True)]
        columns = columns or [_Column(at, one_line(name), cells[at][0]) for at, name in enumerate([*names, "#"])]
        for column in columns:
            column.measure(values[column.index], cells[column.index])
        pickle.dump(cells, spool)
        count += len(batch)
    return columns[:-1], columns[-1]


def _cell(text: str) -> str:
    text = text if len(text) <= layout.LONGEST_LINE else text[: layout.LONGEST_LINE] + "…"
    return text if text.isprintable() else one_line(text)


def _unspool(spool: IO[bytes]) -> Iterator[list[list[str]]]:
    end = spool.seek(0, 2)
    spool.seek(0)
    while spool.tell() < end:
        yield pickle.load(spool)


def _span(widths: Iterable[int]) -> int:
    return sum(width + len(_GAP) for width in widths) - len(_GAP)


def _fits(columns: Sequence[_Column], width: int, text_width: int) -> bool:
    return _span(column.narrowest(text_width) for column in columns) <= width


def _constant(columns: list[_Column]) -> list[_Column]:
    constant = [column for column in columns if not column.varies and column.widest < layout.LONGEST_LINE]
    return constant if len(constant) < len(columns) else []


def _panels(columns: list[_Column], key: _Column, width: int) -> Iterator[list[_Column]]:
    """Groups of columns that fit the screen, with their widths set. Where there are several, each starts with `key`."""
    panels, text_width = [columns], _TIGHT_TEXT
    if len(columns) > 1 and not _fits(columns, width, text_width):
        panels, text_width = [[key]], _ROOMY_TEXT
        # Token counts are the detail, and would push the dollars out of the first table.
        for column in sorted((c for c in columns if c is not key), key=lambda c: c.name.endswith("_tokens")):
            if len(panels[-1]) > 1 and not _fits([*panels[-1], column], width, text_width):
                panels.append([key])
            panels[-1].append(column)
    for panel in panels:
        for column in panel:
            column.width = column.narrowest(text_width)
        _widen(panel, width - _span(column.width for column in panel))
        yield panel


def _widen(panel: list[_Column], spare: int) -> None:
    """Spare room goes evenly to text that is cut, and then to the ids and headings that it can make whole."""
    while spare > 0 and (cut := [column for column in panel if column.widest > column.width and not column.is_id]):
        min(cut, key=lambda column: column.width).width += 1
        spare -= 1
    for column in sorted(panel, key=lambda column: (column.widest <= column.width, column.whole - column.width)):
        if 0 < column.whole - column.width <= spare:
            spare -= column.whole - column.width
            column.width = column.whole


def _print_panel(panel: list[_Column], batches: Iterable[list[list[str]]]) -> None:
    def write(rows: Iterable[Sequence[str]]) -> None:
        sys.stdout.write("".join(_GAP.join(map(_Column.fit, panel, row)).rstrip() + "\n" for row in rows))

    # Wrapped headings end on the same line.
    write(reversed(list(zip_longest(*(column.heading()[::-1] for column in panel), fillvalue=""))))
    write([["-" * column.width for column in panel]])
    for batch in batches:
        write(zip(*(batch[column.index] for column in panel), strict=True))


def _print_record(names: Sequence[str], units: Sequence[str | None], row: Sequence[Any], width: int) -> None:
    """One wide row reads best downwards, where its text can be whole."""
    labels = [layout.start_of(name, width // 2) for name in names]
    label_width = max(map(width_of, labels))
    for unit, label, value in zip(units, labels, row, strict=True):
        say(hanging(pad(label, label_width) + _GAP, formatter(unit, [value])(value), width))
