"""A short report of headings, sentences and small tables, for a terminal or as Markdown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import zip_longest

from ccetl.cli.output.layout import clip, clip_start, hanging, one_line, pad, screen_width, width_of
from ccetl.cli.output.terminal import say
from ccetl.cli.output.values import as_fenced, as_markdown

_GAP, _GLUE = "  ", "\N{NO-BREAK SPACE}"
_BESIDE_WIDTH = 78  # From here on, two tables fit side by side.
_WIDEST = 110


class PageFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    MARKDOWN = "markdown"


@dataclass(frozen=True)
class Table:
    """The first heading is its title. The first column is text, which may be cut, and the others are figures."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    footers: Sequence[str] = ()  # A command for each row.


class Terminal:
    def __init__(self) -> None:
        self._width = min(screen_width(), _WIDEST)

    def title(self, text: str) -> None:
        self.text(text)

    def heading(self, text: str) -> None:
        say("\n" + hanging("", one_line(text), self._width))

    def text(self, text: str) -> None:
        say(hanging("", one_line(text), self._width))

    def item(self, label: str, text: str) -> None:
        say(hanging(f"   {label:<11}", one_line(text), self._width))

    def code(self, label: str, text: str) -> None:
        say(self._safe_to_paste(f"   {label:<11}", text))

    def remarks(self, remarks: Sequence[str]) -> None:
        if remarks:
            say("\n" + "\n".join(self._safe_to_paste("- ", remark) for remark in remarks))

    def tables(self, *tables: Table) -> None:
        """In pairs, where there is room."""
        filled = [table for table in tables if table.rows]
        if len(tables) == 1 or self._width < _BESIDE_WIDTH:
            for table in filled:
                say("\n" + "\n".join(_lines(table, self._width)))
            return
        half = (self._width - 4) // 2
        for first in range(0, len(filled), 2):
            sides = zip_longest(*(_lines(table, half) for table in filled[first : first + 2]), fillvalue="")
            say("\n" + "\n".join("    ".join(pad(side, half) for side in line).rstrip() for line in sides))

    def _safe_to_paste(self, lead: str, text: str) -> str:
        """A line never breaks inside quotes or after a key, where that would change what is pasted."""
        glued = re.sub(r'"(?:[^"\\]|\\.)*"(?:: | = )?', lambda quoted: quoted[0].replace(" ", _GLUE), one_line(text))
        return hanging(lead, glued, self._width).replace(_GLUE, " ")


class Markdown(Terminal):
    def title(self, text: str) -> None:
        say(f"# {_escaped(text)}")

    def heading(self, text: str) -> None:
        say(f"\n## {_escaped(text)}")

    def text(self, text: str) -> None:
        say(f"\n{_escaped(text)}")

    def item(self, label: str, text: str) -> None:
        say(f"\n**{label}:** {_escaped(text)}")

    def code(self, label: str, text: str) -> None:
        say(f"\n**{label}:**\n\n{as_fenced(text)}")

    def remarks(self, remarks: Sequence[str]) -> None:
        if remarks:
            say("\n" + "\n".join(f"- {_escaped(remark)}" for remark in remarks))

    def tables(self, *tables: Table) -> None:
        for table in filter(lambda table: table.rows, tables):
            extra = [["Open with"], *([footer] for footer in table.footers)] if table.footers else []
            lines = [[*row, *more] for row, more in zip_longest([table.headings, *table.rows], extra, fillvalue=())]
            first, *others = (f"| {' | '.join(map(_escaped, line))} |" for line in lines)
            rule = "|---|" + "--:|" * (len(table.headings) - 1) + ("---|" if extra else "")
            say("\n".join(["", first, rule, *others]))


def page_for(output: PageFormat) -> Terminal:
    return Markdown() if output is PageFormat.MARKDOWN else Terminal()


def _escaped(text: str) -> str:
    return as_markdown(one_line(text))


def _lines(table: Table, width: int) -> list[str]:
    rows = [[one_line(cell) for cell in row] for row in (table.headings, *table.rows)]
    _, *widths = (max(map(width_of, column)) for column in zip(*rows, strict=True))
    room = max(width - sum(widths) - len(_GAP) * len(widths), 8)
    lines = []
    for (name, *figures), footer in zip_longest(rows, ["", *table.footers]):
        cells = (pad(figure, size, to_right=True) for figure, size in zip(figures, widths, strict=True))
        cut = clip_start if name.startswith("/") else clip  # The end of a path says most.
        lines.append(_GAP.join([pad(cut(name, room), room), *cells]).rstrip())
        lines += [f"    {one_line(footer)}"] if footer else []
    return lines
