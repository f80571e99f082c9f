"""Where a warehouse is. The status line needs this and no more of the store, so it imports little."""

import os
from pathlib import Path

from ccetl.store.default_place import default_root

STATUS_LINE_FOLDER = "statusline"


def root_at(path: str | os.PathLike[str] | None) -> Path:
    return Path(os.path.expanduser(path or default_root())).resolve()


def limit_readings(root: Path) -> Path:
    """The log that the status line appends to, and that a sync loads like any other."""
    return root / STATUS_LINE_FOLDER / "limits.jsonl"


def recent_costs(root: Path) -> Path:
    """What a sync leaves for the status line."""
    return root / STATUS_LINE_FOLDER / "costs.json"


def config_time(root: Path) -> int | None:
    """When config.toml last changed, which shows whether what a sync left of it still holds. None if there is none."""
    try:
        return (root / "config.toml").stat().st_mtime_ns
    except OSError:
        return None
