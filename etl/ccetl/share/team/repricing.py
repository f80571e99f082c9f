"""Prices the exported tokens again, by the SQL that prices a warehouse's, for a reader who has prices of their own."""

from ccetl.base.sql_files import sql_text
from ccetl.model.query.library import shipped_views


def repriced_calls(calls: str) -> str:
    """`calls` is a query with the columns of `usage`. The exporter's figures stay beside the new ones."""
    pricing = shipped_views()["_priced_calls"].sql.replace("resolved.calls", "unpriced")
    unpriced = over("share/prices/unpriced", calls=calls)
    return over("share/prices/repriced", priced=f"with unpriced as ({unpriced}) from ({pricing}\n)")


def over(name: str, **steps: str) -> str:
    """A file of SQL, with the queries that its tables stand for."""
    named = ", ".join(f"{step} as not materialized ({query}\n)" for step, query in steps.items())
    return f"with {named} from ({sql_text(name)})"
