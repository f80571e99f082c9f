"""Where the SQL is. A wheel has it inside the package, and a checkout at its root."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
SQL = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parents[1] / "sql"


def sql_text(name: str) -> str:
    """By its path under `sql/`, such as `commands/search/hits`."""
    return (SQL / f"{name}.sql").read_text(encoding="utf-8")
