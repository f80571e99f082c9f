"""Which copy of a row counts, where exports overlap. A table's file is plain SQL, which Spark and BI tools run too."""

from ccetl.base.sql_files import SQL, sql_text
from ccetl.model.query.library import View


def once_sql(table: str) -> str:
    """It reads `TABLE_copies`, which is the table's rows from every export."""
    if (SQL / f"share/once/{table}.sql").exists():
        return sql_text(f"share/once/{table}")
    return f"with copies as (from {table}_copies) {sql_text('share/once/_any_table')}"


def key_across_machines(view: View) -> list[str]:
    # A stand-in can differ between machines. One export's rows of a tool call stay together without it.
    key = [name for name in view.named_in("grain") if name not in (*view.named_in("exports hashed"), "branch")]
    if "tool_call_id" in key and "commit_id" in key:  # Older exports lack the second.
        key.remove("commit_id")
    if {"file_id", "byte_offset"} <= set(key):
        key = ["line_id", *(name for name in key if name not in ("file_id", "byte_offset"))]
    # These have every line, so also a fork's copies.
    return [*key, "session_id"] if view.name in ("events", "event_shapes") else key
