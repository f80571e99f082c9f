"""Reads exports back."""

import pyarrow.dataset

from builders import Log

TOTALS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "cost_usd")


def read(folder, table):
    return pyarrow.dataset.dataset(folder / table, partitioning="hive").to_table()


def rows(folder, table, *columns):
    found = read(folder, table).select(columns).to_pylist()
    return sorted((tuple(row.values()) for row in found), key=repr)


def stamps(folder):
    """What would change if a file were written again."""
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]
    return {path.relative_to(folder).as_posix(): (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}


def files_holding(folder, text):
    """Parquet files are decoded, and the others are searched as they are."""
    return sorted(name for name in stamps(folder) if text in name or text in content_of(folder / name))


def content_of(path):
    if not path.read_bytes().startswith(b"PAR1"):
        return path.read_text(encoding="utf-8")
    return str(pyarrow.dataset.dataset(path, format="parquet").to_table().to_pydict())


def session(name, **where):
    log = Log(name, **where)
    log.say("a secret prompt")
    log.respond(f"m-{name}", "a secret answer")
    return log
