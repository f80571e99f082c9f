"""The views: one `select` in each SQL file, under a comment header that documents it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from ccetl.base.errors import CcetlError, UsageError
from ccetl.base.sql_files import SQL

OWN_SUBJECT = "own"
_DISPLACED = "_shipped_"
_HEADER = re.compile(r"(?:--.*\n)*")
_TAG = re.compile(
    r"^(grain|main|dated by|reused|exports|exports hashed|columns|column \S+(?: \(\w+\))?): ", re.MULTILINE
)


class Column(NamedTuple):
    meaning: str
    unit: str | None = None  # dollars, share or number


@dataclass(frozen=True)
class View:
    """A name that starts with `_` is internal."""

    name: str
    subject: str
    path: Path
    displaced: tuple[str, ...] = ()  # Shipped views that it may read, and whose names the user has taken.
    query: str | None = None  # In place of the file's own, under the same header.

    @cached_property
    def source(self) -> str:
        return self.path.read_text(encoding="utf-8-sig", errors="replace")

    @property
    def is_public(self) -> bool:
        return not self.name.startswith("_")

    @property
    def is_own(self) -> bool:
        return self.subject == OWN_SUBJECT

    @cached_property
    def sql(self) -> str:
        sql = re.sub(r";\s*(?:--[^'\n]*\s*)*$", "", (self.query or _HEADER.sub("", self.source, count=1)).strip())
        steps = ", ".join(f"{name} as (from {_DISPLACED}{name})" for name in self.displaced)
        return f"with {steps} select * from ({sql}\n)" if steps else sql

    @property
    def description(self) -> str:
        return self._header[""]

    @property
    def question(self) -> str:
        return self.description.partition("\n\n")[0]

    @property
    def grain(self) -> str | None:
        return self._header.get("grain")

    @property
    def columns(self) -> dict[str, str]:
        return {name: column.meaning for name, column in self._columns.items()}

    @property
    def units(self) -> dict[str, str]:
        """As the header gives them. A shipped view's names also keep to rules, which a user's need not."""
        numbers = [name for name in self._columns if not self.is_own and not name.endswith(("_id", "_offset"))]
        by_name = {name: "dollars" if name.endswith("_usd") else "number" for name in numbers}
        return by_name | {name: column.unit for name, column in self._columns.items() if column.unit}

    @property
    def dated_by(self) -> list[str]:
        """An entity's time, or the two ends of its span. Filters apply to the views that have one."""
        return [column.strip() for column in self._header.get("dated by", "").split(",") if column and not self.is_own]

    @property
    def is_reused(self) -> bool:
        """Whether to work it out once for a query that reads it in several places."""
        return "reused" in self._header

    def named_in(self, tag: str) -> list[str]:
        """The columns in a line of the header, such as `grain`."""
        return [name.strip().lower() for name in self._header.get(tag, "").split(",") if name.strip()]

    def with_query(self, query: str) -> "View":
        return replace(self, query=query)

    def broken(self, reason: object) -> CcetlError:
        return CcetlError(f"{self.path} is broken. {str(reason).splitlines()[0]}")

    @cached_property
    def _tags(self) -> list[tuple[str, str]]:
        return _tags_in(re.sub(r"^-- ?", "", _HEADER.findall(self.source)[0], flags=re.MULTILINE))

    @cached_property
    def _header(self) -> dict[str, str]:
        return dict(self._tags)

    @cached_property
    def _columns(self) -> dict[str, Column]:
        return _columns_in(self._tags)


Views = Mapping[str, View]


@cache
def shipped_views() -> Views:
    return {view.name: view for view in (*_files("entities/"), *_files("reports/*/"))}


@cache
def resolve_steps() -> Mapping[str, View]:
    """By the name of the table that each makes. Those in the schema `resolved` are kept in the cache."""
    return {f"resolved.{step.name}" if step.is_public else step.name: step for step in _files("resolve/*/")}


def resolve_queries() -> Mapping[str, View]:
    """What the resolving job itself asks."""
    return {query.name: query for query in _files("resolve/")}


def cached_tables() -> list[str]:
    return [step.name for step in resolve_steps().values() if step.is_public]


def own_views(folder: Path) -> dict[str, View]:
    paths = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() == ".sql" and path.is_file())
    return {path.stem.lower(): View(path.stem.lower(), OWN_SUBJECT, path) for path in paths}


def all_views(own_folder: Path, taken: Collection[str] = (), *, but: Collection[str] = ()) -> dict[str, View]:
    """Where the user has a view, or has `taken` a name in the catalog, the shipped view serves under another name.

    `but` leaves out the user's views of those names.
    """
    own = {name: view for name, view in own_views(own_folder).items() if name not in but}
    shipped = shipped_views()
    displaced = sorted(shipped.keys() & {*own, *taken})
    views = {}
    for name, view in shipped.items():
        if displaced:
            read = tuple(
                other for other in displaced if other != name and re.search(rf"(from|join) {other}\b", view.sql)
            )
            is_entity = view.subject == "entities"  # It reads no public view, so any such name is one of its steps.
            read = tuple(other for other in read if not (is_entity and shipped[other].is_public))
            view = replace(view, name=_DISPLACED + name if name in displaced else name, displaced=read)
        views[view.name] = view
    return views | own


def view_named(views: Views, name: str) -> View | None:
    typed = name.strip().lower().removesuffix(".sql")
    view = views.get(typed) or views.get(typed.replace("-", "_"))
    return view if view and view.is_public else None


def public_view(views: Views, name: str) -> View:
    """The view that a person means by a name, or an error with the nearest names."""
    public = {view.name: view for view in views.values() if view.is_public}
    typed = name.strip().lower().removesuffix(".sql")
    if view := view_named(views, name):
        return view
    with_such_a_word = [other for other in public if get_close_matches(typed, other.split("_"), cutoff=0.8)]
    near = dict.fromkeys([*get_close_matches(typed, public), *with_such_a_word])
    advice = f"Did you mean {' or '.join(list(near)[:5])}? " if near else ""
    raise UsageError(f"There is no view '{name}'. {advice}`ccetl views --all` lists them.")


def _files(folders: str) -> list[View]:
    if paths := sorted(SQL.glob(f"{folders}[!.]*.sql")):
        return [View(path.stem, path.parent.name, path) for path in paths]
    raise CcetlError(f"The SQL library is missing from {SQL}. Install ccetl again.")


def _tags_in(header: str) -> list[tuple[str, str]]:
    pieces = ["", *_TAG.split(header)]
    return [(tag, _reflow(text)) for tag, text in zip(pieces[::2], pieces[1::2], strict=True)]


def _columns_in(tags: list[tuple[str, str]]) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for tag, text in tags:
        if tag == "columns":
            columns |= {name: _common_columns().get(name, Column("")) for name in re.findall(r"\w+", text)}
        elif tag.startswith("column "):
            _, name, *unit = tag.split()
            columns[name] = Column(text, unit[0].strip("()") if unit else None)
    return columns


@cache
def _common_columns() -> dict[str, Column]:
    return _columns_in(_tags_in((SQL / "columns.txt").read_text(encoding="utf-8")))


def _reflow(text: str) -> str:
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.strip().split("\n\n"))
