"""The user's settings, from `config.toml` in the warehouse."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ccetl.base.budget import Budget, amount_of
from ccetl.base.errors import CcetlError

KEYS = ("sources", "exclude", "timezone", "price_factor", "repositories", "budget")
_LARGEST_FACTOR = 2  # More is surely a percentage.
# Valid TOML that would name no real path. In `exclude`, that would store a private project without a word.
_PATH_MISTAKES = {
    r"[\x00-\x1f]": "holds a control character. A path with backslashes needs 'single quotes'",
    r"^\$[{A-Za-z]|^%\w+%": "starts with a variable, which a scheduler would not have. Use ~ or the whole path",
    r"^~": "starts in the home folder of an unknown user. For your own, start with ~/",
}


@dataclass(frozen=True)
class Config:
    sources: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()
    timezone: str | None = None
    price_factor: float = 1
    repositories: dict[str, tuple[str, ...]] = field(default_factory=dict)  # The folders and names that each takes in.
    budget: Budget = field(default_factory=Budget)


def read_config(path: Path) -> Config:
    if not os.path.lexists(path):  # A broken link is an error, or it would switch the exclusions off.
        return Config()
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        advice = " A path with backslashes needs 'single quotes'." if b"\\" in path.read_bytes() else ""
        raise CcetlError(f"{path} is not TOML in UTF-8: {error}.{advice}") from error
    for key in settings:
        if key not in KEYS:
            (nearest,) = get_close_matches(key.lower(), KEYS, n=1, cutoff=0)
            raise CcetlError(f"{path}: unknown key '{key}'. Did you mean '{nearest}'? The keys are {', '.join(KEYS)}.")
    timezone = settings.get("timezone")
    if timezone is not None and not (isinstance(timezone, str) and is_timezone(timezone)):
        raise CcetlError(f"{path}: timezone {timezone!r} is unknown. Use a name such as 'Europe/Berlin' or 'UTC'.")
    exclude = _paths(settings, "exclude", path)
    for pattern in exclude:
        if {".", ".."}.intersection(re.split(r"[/\\]", pattern)):
            raise CcetlError(f"{path}: {pattern!r} in exclude has a . or .. in it. Give the whole path, or its end.")
    sources = tuple(path.parent / source for source in _paths(settings, "sources", path))
    factor, repositories = _price_factor(settings, path), _repositories(settings, path)
    return Config(sources, exclude, timezone, factor, repositories, _budget(settings, path))


def is_timezone(name: str) -> bool:
    from zoneinfo import ZoneInfo

    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return False
    return True


def _price_factor(settings: dict[str, Any], path: Path) -> float:
    factor = settings.get("price_factor", 1)
    if type(factor) not in (int, float) or not 0 < factor <= _LARGEST_FACTOR:
        raise CcetlError(
            f"{path}: price_factor must be a number above 0 and up to {_LARGEST_FACTOR}, not {factor!r}. "
            "For a discount of 15%, write price_factor = 0.85."
        )
    return float(factor)


def _repositories(settings: dict[str, Any], path: Path) -> dict[str, tuple[str, ...]]:
    table = settings.get("repositories", {})
    if not isinstance(table, dict) or not all(name.strip() for name in table):
        raise CcetlError(f'{path}: repositories must be a table, with lines such as "acme/shop" = ["~/work/shop"].')
    if misplaced := [key for key in KEYS if key in table]:  # An `exclude` that is read as a name would exclude nothing.
        raise CcetlError(f"{path}: move {misplaced[0]} above [repositories], or TOML takes it for part of that table.")
    return {name.strip(): _paths(table, name, path) for name in table}


def _budget(settings: dict[str, Any], path: Path) -> Budget:
    table, amounts = settings.get("budget", {}), {}
    if not isinstance(table, dict):
        raise CcetlError(f"{path}: budget must be a table. Write [budget], and under it a line such as month = 200.")
    for key, value in table.items():
        if key in KEYS:
            raise CcetlError(f"{path}: move {key} above [budget], or TOML takes it for part of that table.")
        if key not in Budget._fields:
            (nearest,) = get_close_matches(key.lower(), Budget._fields, n=1, cutoff=0)
            known = ", ".join(Budget._fields)
            raise CcetlError(
                f"{path}: unknown key '{key}' in [budget]. Did you mean '{nearest}'? The keys are {known}."
            )
        try:
            amounts[key] = amount_of(value)
        except ValueError as error:
            raise CcetlError(f"{path}: {key} in [budget] {error}.") from None
    return Budget(**amounts)


def _paths(settings: dict[str, Any], key: str, path: Path) -> tuple[str, ...]:
    values = settings.get(key, [])
    if not isinstance(values, list) or not all(isinstance(value, str) and value.strip() for value in values):
        raise CcetlError(f'{path}: {key} must be a list of texts, such as {key} = ["~/work"], not {values!r}.')
    paths = tuple(os.path.expanduser(value.strip(" ")) for value in values)
    for value, expanded in zip(values, paths, strict=True):
        for mistake, advice in _PATH_MISTAKES.items():
            if re.search(mistake, expanded):
                raise CcetlError(f"{path}: {value!r} in {key} {advice}.")
        if (key == "sources" or os.path.isabs(expanded)) and not _fits_the_locale(expanded):
            raise CcetlError(f"{path}: {value!r} in {key} is no file name in this locale. Set PYTHONUTF8=1.")
    return paths


def _fits_the_locale(path: str) -> bool:
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        return False
    return True
