"""Reads `views/export.toml`, in which a user lists the columns of their own views that may be exported."""

import tomllib
from pathlib import Path

from ccetl.base.errors import CcetlError


def own_allowed_columns(path: Path) -> dict[str, list[str]]:
    try:
        lists = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise CcetlError(f"{path} cannot be read: {error}.") from error
    for view, names in lists.items():
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise CcetlError(f'In {path}, {view} must be a list of columns, such as ["day", "calls"].')
    return {view.lower(): [name.lower() for name in names] for view, names in lists.items()}
