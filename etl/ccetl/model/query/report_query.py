"""The query behind a report: one view, with its rows sorted, and its columns or its file picked by name."""

from collections.abc import Sequence
from difflib import get_close_matches

from ccetl.base.errors import UsageError
from ccetl.model.query.database import Database
from ccetl.model.query.filters import project_named, require_utf8
from ccetl.model.query.library import public_view
from ccetl.model.query.quoting import identifier, literal


def report_query(
    database: Database, name: str, sort: Sequence[str] = (), columns: Sequence[str] = (), path: str | None = None
) -> str:
    """A name in `sort` that starts with a dash descends. Nulls come last, and ties keep the view's own order."""
    view = public_view(database.views, name).name
    source = f"from {identifier(view)}"
    if not sort and not columns and path is None:
        return source
    known = {column[0].lower(): column[0] for column in database.execute(f"{source} limit 0").description}

    def column_named(typed: str) -> str:
        if found := known.get(typed.strip().lower()):
            return identifier(found)
        near = get_close_matches(typed.lower(), known)
        advice = f"Did you mean {' or '.join(near)}? " if near else ""
        raise UsageError(f"{view} has no column '{typed}'. {advice}`ccetl views {view}` lists its columns.")

    if path is not None:
        require_utf8(path)
        end = "/" + project_named(path).replace("\\", "/").removeprefix("/")
        source += f" where ends_with('/' || replace({column_named('path')}, '\\', '/'), {literal(end)})"
    keys = [f"{column_named(key.removeprefix('-'))} {'desc' if key[:1] == '-' else 'asc'} nulls last" for key in sort]
    order = f" order by {', '.join(keys)}, row_number() over ()" if keys else ""
    return f"select {', '.join(map(column_named, columns)) or '*'} {source}{order}"
