"""Writes docs/reference/views.md from the headers of the SQL files, and their lineage. `make docs` runs it."""

import re
from pathlib import Path

import lineage
from ccetl.model.query.library import View, shipped_views
from ccetl.share.export.tables import TABLES

PAGE = Path(__file__).parents[1] / "docs/reference/views.md"
FIRST_SUBJECTS = ("entities", "cost", "cache", "tools", "coverage")
INTRODUCTION = """\
# Views

<!-- `make docs` generates this page from the headers in sql/. Edit those. -->

Each view answers one question. Print one with `ccetl report NAME`, query it with `ccetl sql` or `ccetl shell`, and
see its SQL with `ccetl views NAME`. The [cookbook](../cookbook.md) has queries that combine them.

Names carry their unit: `_tokens`, `_ms`, `_usd`. Shares and rates run from 0 to 1. Dollars are at [list prices, or
your own](prices.md), whatever plan paid for the calls. Days and hours are cut in the connection's time zone.

An [export](../privacy.md#what-leaves-the-machine) without text holds a view's numbers, times and flags, and of its
strings only those that are listed under it. Any view can be added with `--view`, and every export holds these:"""


def page() -> str:
    subjects: dict[str, list[View]] = {subject: [] for subject in FIRST_SUBJECTS}
    for view in sorted(shipped_views().values(), key=lambda view: view.name):
        if view.is_public:
            subjects.setdefault(view.subject, []).append(view)
    parts = [INTRODUCTION, ", ".join(f"[`{name}`](#{name})" for name in sorted(TABLES)) + "."]
    for subject, views in subjects.items():
        questions = {f"[`{view.name}`](#{view.name})": view.question for view in views}
        parts += [
            "## Entities" if subject == "entities" else f"## {subject.capitalize()} views",
            _table("View", "Question", questions),
        ]
        parts += map(_section, views)
    return "\n\n".join(parts) + "\n"


def _section(view: View) -> str:
    grain = "One row." if view.grain == "one row" else f"One row per `{view.grain}`."
    columns = _table("Column", "Meaning", {f"`{name}`": meaning for name, meaning in view.columns.items()})
    return "\n\n".join([f"### {view.name}", _as_text(view.description), grain, columns, _exported(view)])


def _exported(view: View) -> str:
    """The strings that leave the machine."""
    plain = view.named_in("exports")
    lists = {"Exported strings": plain, "Exported as stand-in ids": view.named_in("exports hashed")}
    sentences = [f"{what}: {', '.join(names)}." for what, names in lists.items() if names]
    return " ".join(sentences) or "No string is exported."


def _table(left: str, right: str, rows: dict[str, str]) -> str:
    lines = [f"| {key} | {_as_text(text).replace('|', '&#124;')} |" for key, text in rows.items()]
    return "\n".join([f"| {left} | {right} |", "|---|---|", *lines])


def _as_text(text: str) -> str:
    """Outside backticks, a header's `<path>` is no tag and its `$` starts no formula."""
    return re.sub(r"(`[^`]*`)|[<*$\[\\]", lambda found: found[1] or f"\\{found[0]}", text)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
    lineage.write()
