"""Fills the template from the view library, so that the skill names only what this ccetl has."""

import shlex
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from string import Template

from ccetl.base.errors import CcetlError
from ccetl.formats.registry import client_named
from ccetl.model.query.filters import Filters
from ccetl.model.query.library import View, shipped_views
from ccetl.store.location import root_at

_MARK = "<!-- Written by `ccetl skill`, which replaces this file for as long as it has this line. -->"
_KEYS = ("session_id", "thread_id", "turn_id", "call_id", "tool_call_id")


def skill_text(warehouse: Path) -> str:
    views = [view for view in shipped_views().values() if view.is_public]
    entities = [view for view in views if view.subject == "entities"]
    subjects = groupby((view for view in views if view not in entities), lambda view: view.subject)
    flag = f"\nGive every command `--warehouse {shlex.quote(str(warehouse))}`."
    return Template(Path(__file__).with_name("template.md").read_text(encoding="utf-8")).substitute(
        mark=_MARK,
        warehouse="" if warehouse == root_at(None) else flag,
        filters=", ".join(f"`--{name}`" for name in Filters.__annotations__),
        joins="\n".join(_joins(entities)),
        entities="\n".join(f"- `{view.name}`: {view.question}" for view in entities),
        reports="\n".join(f"- {subject}: {', '.join(view.name for view in members)}" for subject, members in subjects),
    )


def install(text: str) -> Path:
    """Among the user's own skills. A file there that is not ccetl's is left alone."""
    path = client_named("claude-code").usual_places()[0] / "skills/ccetl/SKILL.md"
    if path.exists() and _MARK.encode() not in path.read_bytes():
        raise CcetlError(f"{path} was not written by ccetl, so it was left alone. Move it away, and install again.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
    return path


def _joins(entities: list[View]) -> Iterator[str]:
    for key in _KEYS:
        unique = [view.name for view in entities if view.grain == key]
        others = [view.name for view in entities if key in view.columns and view.name not in unique]
        yield f"| `{key}` | {', '.join(unique)} | {', '.join(others)} |"
