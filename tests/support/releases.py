"""Another release of ccetl, to run beside this one."""

import shutil
from pathlib import Path

PROJECT = Path(__file__).parents[2]


def next_release(folder):
    """A copy of ccetl whose resolved calls have one more column, which one more entity reads. For PYTHONPATH."""
    package = folder / "next-release/ccetl"
    if not package.exists():
        shutil.copytree(PROJECT / "etl/ccetl", package)
        shutil.copytree(PROJECT / "sql", package / "sql")
        [calls] = package.glob("sql/resolve/*/calls.sql")
        before, select, after = calls.read_text().rpartition("\nselect\n")
        calls.write_text(f"{before}{select}    7 as added,\n{after}")
        (package / "sql/entities/added.sql").write_text("-- What is new?\n\nselect added from resolved.calls\n")
    return package.parent
