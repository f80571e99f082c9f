"""What a query that failed to bind most likely meant. DuckDB goes by spelling alone."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from ccetl.base.wording import first_few
from ccetl.model.query.library import Views

_MOST_NAMED = 3
_MISSING_COLUMN = re.compile(r'(?:Referenced column|does not have a column named) "([^"]+)"')
# What the logs, or other tools, call a thing.
_OTHER_NAMES = {
    "timestamp time date day created_at started_at ts": ("ts", "started_at", "day"),
    "is_error error failed success status": ("outcome", "errors", "status"),
    "type": ("kind", "block_type", "tool_kind", "call_type"),
    "cwd folder directory dir": ("project",),
    "repo": ("repository",),
    "user person machine host": ("source",),
    "cost price usd total_cost": ("cost_usd",),
    "name tool": ("tool_name",),
    "command": ("target", "input"),
    "content message prompt": ("text", "title"),
    "cache_read_input_tokens": ("cache_read_tokens",),
    "cache_creation_input_tokens cache_creation_tokens": ("cache_write_tokens",),
}


def columns_meant(typed: str, columns: Collection[str]) -> list[str]:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", typed.strip()).lower()
    renamed = [other for names, others in _OTHER_NAMES.items() if name in names.split() for other in others]
    with_the_word = [column for column in columns if name in (column, *column.split("_"))]
    meant = [column for column in renamed if column in columns] or with_the_word
    return (meant or get_close_matches(name, columns, cutoff=0.7))[:_MOST_NAMED]


def hint_for(error: str, named: Collection[str], views: Views) -> str | None:
    """The message to give in place of DuckDB's. `named` are the tables in the query."""
    public = {name: view for name, view in views.items() if view.is_public}
    if "Table with name" in error:
        near = next(filter(None, (get_close_matches(name, public) for name in named if name not in views)), [])
        advice = f"Did you mean {' or '.join(near)}?" if near else "`ccetl views` lists the views."
        return f"{error.splitlines()[0]} {advice}"
    missing, read = _MISSING_COLUMN.search(error), [public[name] for name in sorted(named) if name in public]
    if not missing or not read:
        return None
    name = missing[1]
    meant = [f"{view.name}.{column}" for view in read for column in columns_meant(name, view.columns)]
    if not meant and name.lower() not in views["usage"].columns:
        meant = [f"usage.{column}" for column in columns_meant(name, views["usage"].columns)]
    elsewhere = [view.name for view in public.values() if view.subject == "entities" and name.lower() in view.columns]
    elsewhere = [other for other in elsewhere if other not in named]
    hints = [
        f"There is no column {name} here.",
        f"Did you mean {' or '.join(meant[:_MOST_NAMED])}?" if meant else "",
        f"There is one in {first_few(elsewhere, _MOST_NAMED)}." if elsewhere else "",
        f"`ccetl views {read[0].name}` explains its columns.",
    ]
    return " ".join(filter(None, hints)) + "".join(re.findall(r"\n\nLINE .*", error, re.DOTALL))
