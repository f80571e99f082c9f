"""Reads a price sheet: the one that ships, or the user's own as a spreadsheet saved it.

`csv` splits the rows. The header is looked for here, because a title line above it makes `csv.Sniffer` give up and
DuckDB's reader take the title for the header.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple

from ccetl.formats.model_names import model_named
from ccetl.model.pricing.cells import as_amount, as_day, as_tokens

RATES = ("input", "cache_write_5m", "cache_write_1h", "cache_read", "output")
EXTRAS = ("web_search", "us_factor", "regional_factor", "government_factor")
COLUMNS = ("model", "speed", "since", "before", "over_tokens", *RATES, *EXTRAS)
_LONGEST_HEADER = 1000
_SETTING = re.compile(r"[$\s]*\d[\d\s.,:/-]*|fast", re.IGNORECASE)


class Price(NamedTuple):
    model: str
    is_fast: bool
    since: date
    before: date
    over_tokens: int  # -1 where the row holds for any prompt.
    amounts: dict[str, float]  # All of RATES, and any of EXTRAS.


@dataclass
class Sheet:
    prices: list[Price] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read_list_prices(path: Path) -> list[Price]:
    """The shipped sheet needs no tolerance, and every query reads it."""
    _, header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    return [
        Price(
            model,
            speed == "fast",
            as_day(since) or date.min,
            as_day(before) or date.max,
            int(over_tokens or -1),
            dict(zip(header[-len(amounts) :], map(float, amounts), strict=True)),
        )
        for model, speed, since, before, over_tokens, *amounts in rows
    ]


def read_sheet(path: Path) -> Sheet:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = file.readlines()
    for number, line in enumerate(lines, 1):
        for separator in ",;\t|":
            header = [_column_name(cell) for cell in next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator))]
            if "model" in header and len(header) > 1:
                return _read_rows(path, header, lines[number:], number, separator)
    if not "".join(lines).strip():
        return Sheet()
    return Sheet(problems=[f"{path} has no header. Save it as CSV UTF-8, with the columns model, {', '.join(RATES)}."])


def _read_rows(path: Path, header: list[str], lines: list[str], header_line: int, separator: str) -> Sheet:
    missing = [f"no column '{name}'" for name in RATES if name not in header]
    doubled = [f"two columns '{name}'" for name in COLUMNS if header.count(name) > 1]
    if faults := missing + doubled:
        return Sheet(problems=[f"{path}, line {header_line}: {', '.join(faults)}. Use {', '.join(COLUMNS)}, note."])
    sheet, by_reach = Sheet(), dict[object, Price]()
    for number, cells in _numbered_rows(lines, header_line, separator):
        if cells is None:
            sheet.problems.append(f"{path}, line {number}: a quote is not closed.")
        elif "".join(cells).strip() and not cells[0].startswith("#"):
            row = {name: cell.strip() for name, cell in zip(header, cells, strict=False)}
            try:
                if "".join(cells[len(header) :]).strip():
                    raise ValueError("it has more cells than the header. Quote a number that holds a comma")
                price = _price(row, separator)
                if by_reach.setdefault(price[:-1], price) != price:
                    raise ValueError("an earlier row gives other prices for the same model, dates and size")
                sheet.prices.append(price)
            except ValueError as error:
                sheet.problems.append(f"{path}, line {number} ({row.get('model', '')}): {error}.")
    return sheet


def _numbered_rows(lines: list[str], header_line: int, separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with the line that it starts on. None stands for one whose open quote swallows the rest."""
    reader = csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            yield header_line + done + 1, None if cells and reader.line_num > len(lines) else cells
            done = reader.line_num
    except csv.Error:
        yield header_line + done + 1, None


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip(' "\t').lower())


def _price(row: dict[str, str], separator: str) -> Price:
    model, is_fast, _ = model_named(row.get("model"))
    if not model:
        raise ValueError("the model is empty")
    # Other columns are the user's notes, but a number or a date there was probably meant to count.
    for name, cell in row.items():
        if name not in (*COLUMNS, "note", "notes", "") and _SETTING.fullmatch(cell):
            raise ValueError(f"'{cell}' is in the unknown column '{name}'. Use {', '.join(COLUMNS)} or note")
    speed = row.get("speed", "").lower()
    if speed not in ("", "standard", "fast"):
        raise ValueError(f"speed is '{speed}', not standard or fast")
    since, before = as_day(row.get("since")) or date.min, as_day(row.get("before")) or date.max
    if since >= before:
        raise ValueError("since must be earlier than before")
    given = [*RATES, *(name for name in EXTRAS if row.get(name))]
    amounts = {name: as_amount(name, row.get(name, ""), separator) for name in given}
    return Price(model, is_fast or speed == "fast", since, before, as_tokens(row.get("over_tokens")), amounts)
