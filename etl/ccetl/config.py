"""The user's settings, from `config.toml` in the warehouse."""

import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ccetl.errors import CcetlError

KEYS = ("sources", "exclude", "timezone")


@dataclass(frozen=True)
class Config:
    sources: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()
    timezone: str | None = None


def read_config(path: Path) -> Config:
    if not path.exists():
        return Config()
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise CcetlError(
            f"{path} is not TOML in UTF-8: {error}. A path with backslashes needs 'single quotes'."
        ) from error
    for key in settings:
        if key not in KEYS:
            (nearest,) = get_close_matches(key.lower(), KEYS, n=1, cutoff=0)
            raise CcetlError(f"{path}: unknown key '{key}'. Did you mean '{nearest}'? The keys are {', '.join(KEYS)}.")
    timezone = settings.get("timezone")
    if timezone is not None and not (isinstance(timezone, str) and is_timezone(timezone)):
        raise CcetlError(f"{path}: timezone {timezone!r} is unknown. Use a name such as 'Europe/Berlin' or 'UTC'.")
    return Config(
        sources=tuple(path.parent / Path(source).expanduser() for source in _strings(settings, "sources", path)),
        exclude=_strings(settings, "exclude", path),
        timezone=timezone,
    )


def is_timezone(name: str) -> bool:
    from zoneinfo import ZoneInfo

    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return False
    return True


def _strings(settings: dict[str, Any], key: str, path: Path) -> tuple[str, ...]:
    values = settings.get(key, [])
    if not isinstance(values, list) or not all(isinstance(value, str) and value.strip() for value in values):
        raise CcetlError(f'{path}: {key} must be a list of texts, such as {key} = ["~/work"], not {values!r}.')
    return tuple(values)
