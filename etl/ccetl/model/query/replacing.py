"""A table with the matches of a pattern replaced in all its text."""

import duckdb

from ccetl.model.query.quoting import identifier, literal


def with_text_replaced(connection: duckdb.DuckDBPyConnection, sql: str, pattern: str, stand_in: str) -> str:
    """Ids are left as they are, since rows are joined by them."""

    def replaced(text: str) -> str:
        return f"regexp_replace({text}, {literal(pattern)}, {literal(stand_in)}, 'g')"

    columns = []
    for name, kind, *_ in connection.execute(f"describe {sql}").fetchall():
        column = identifier(name)
        if kind in ("VARCHAR", "JSON") and not name.endswith(("_id", "uuid")):
            columns.append(f"{replaced(f'{column}::varchar')}::{kind} as {column}")
        elif kind == "BLOB" and name != "line_end":
            columns.append(f"""encode({replaced(f"decode({column}, 'replace')")}) as {column}""")
    return f"select * replace ({', '.join(columns)}) from ({sql})" if columns else sql
