"""A table with the matches of a pattern replaced in all its text."""

import duckdb

from ccetl.model.query.quoting import identifier, literal

_BULK = ("raw", "text", "input", "data", "original")


def with_text_replaced(connection: duckdb.DuckDBPyConnection, sql: str, pattern: str, stand_in: str) -> str:
    """Ids are left as they are, since rows are joined by them."""
    kinds = {
        name: kind
        for name, kind, *_ in connection.execute(f"describe {sql}").fetchall()
        if kind in ("VARCHAR", "JSON", "BLOB") and not name.endswith(("_id", "uuid", "line_end"))
    }
    texts = {
        name: f"decode({identifier(name)}, 'replace')" if kind == "BLOB" else f"{identifier(name)}::varchar"
        for name, kind in kinds.items()
    }
    # Every query compiles the pattern again for each column, so the small columns are asked once if they need it.
    if small := [name for name in texts if name not in _BULK]:
        tests = ", ".join(f"bool_or(regexp_matches({texts[name]}, $1))" for name in small)
        (has_match,) = connection.execute(f"select {tests} from ({sql})", [pattern]).fetchall()
        texts = {name: text for name, text in texts.items() if name in _BULK or has_match[small.index(name)]}
    columns = []
    for name, text in texts.items():
        replaced = f"regexp_replace({text}, {literal(pattern)}, {literal(stand_in)}, 'g')"
        typed = f"encode({replaced})" if kinds[name] == "BLOB" else f"{replaced}::{kinds[name]}"
        columns.append(f"{typed} as {identifier(name)}")
    return f"select * replace ({', '.join(columns)}) from ({sql})" if columns else sql
