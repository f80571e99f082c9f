"""Writes the reference of views from the headers of the SQL files, and their lineage. `make docs` runs it."""

import re
from pathlib import Path

import lineage
from ccetl.cli.commands.views import _FIRST as MAIN_VIEWS
from ccetl.model.query.library import View, shipped_views
from ccetl.share.export.tables import TABLES

FOLDER = Path(__file__).parents[1] / "docs/reference"
FIRST_SUBJECTS = ("entities", "cost", "cache", "tools")
GENERATED = "<!-- `make docs` generates this page from the headers in sql/. Edit those. -->"
INTRODUCTION = """\
Each view answers one question. Print one with `ccetl report NAME`, query it with `ccetl sql` or `ccetl shell`, and
see its SQL with `ccetl views NAME`. The [cookbook](../cookbook.md) has queries that combine them. The main views come
first on this page. The views that describe the logs themselves are in [Coverage views](coverage.md).

A column's name ends in its unit: `_tokens`, `_ms` or `_usd`. Shares and rates run from 0 to 1. Dollars are at [list
prices, or your own](prices.md), whatever plan paid for the calls. Days and hours are those of the connection's time
zone."""
EXPORTS = """\
An [export](../privacy.md#what-leaves-the-machine) without text holds a view's numbers, times and flags. Of its
strings, it holds only those that are listed under the view. `--view` adds any view to an export. Every export holds
these:"""
COVERAGE = """\
These views describe the logs themselves: which kinds of record they hold, how that changes between versions of a
client, and whether ccetl understood and counted everything. Start with `ccetl report load_health`. The views about
your work and its cost are in [Views](views.md)."""


def pages() -> dict[Path, str]:
    public = {name: view for name, view in sorted(shipped_views().items()) if view.is_public}
    main = [public[name] for names in MAIN_VIEWS.values() for name in names.split()]
    subjects: dict[str, list[View]] = {subject: [] for subject in FIRST_SUBJECTS}
    for view in public.values():
        if view not in main or _is_coverage(view):
            subjects.setdefault(view.subject, []).append(view)
    coverage = subjects.pop("coverage")
    views = ["# Views", GENERATED, INTRODUCTION, "## Main views", _index(main)]
    views += [_section(view) for view in main if not _is_coverage(view)]
    for subject, members in subjects.items():
        title = "## More tables" if subject == "entities" else f"## More views: {subject}"
        views += [title, _index(members), *map(_section, members)]
    views += ["## What an export holds", EXPORTS, ", ".join(_link(public[name]) for name in sorted(TABLES)) + "."]
    others = ["# Coverage views", GENERATED, COVERAGE, "## The views", _index(coverage), *map(_section, coverage)]
    return {FOLDER / "views.md": "\n\n".join(views) + "\n", FOLDER / "coverage.md": "\n\n".join(others) + "\n"}


def _is_coverage(view: View) -> bool:
    return view.subject == "coverage"


def _link(view: View) -> str:
    return f"[`{view.name}`]({'coverage.md' if _is_coverage(view) else ''}#{view.name})"


def _index(views: list[View]) -> str:
    return _table("View", "Question", {_link(view): view.question for view in views})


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
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
    lineage.write()
