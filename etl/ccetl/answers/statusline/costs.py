"""The recent costs and the budget, from the small file that the last sync left."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ccetl.base.errors import CcetlError
from ccetl.store.location import config_time, recent_costs


class Spent(NamedTuple):
    usd: float = 0
    has_unpriced_calls: bool = False


class RecentCosts(NamedTuple):
    rows: list[tuple[str, str | None, float, float, Spent]]  # The budget, the session, a start, an end, and the cost.
    age: float | None  # Seconds since the last sync. None if no sync has left any costs.
    limits: dict[str, float | None]
    price_factor: float

    def of_period(self, budget: str, now: float) -> Spent:
        return next(
            (spent for name, _, start, end, spent in self.rows if name == budget and start <= now < end), Spent()
        )

    def of_session(self, session_id: object) -> Spent:
        return next((spent for _, known, _, _, spent in self.rows if known and known == session_id), Spent())


def read_costs(root: Path, now: float) -> RecentCosts:
    path = recent_costs(root)
    try:
        age, saved = now - path.stat().st_mtime, json.loads(path.read_bytes())
        rows = [
            (row["budget"], row["session_id"], row["starts_at"] or 0.0, row["ends_at"] or 0.0, _spent(row))
            for row in saved["costs"]
        ]
        settings = saved["settings"]
        if settings["config_time"] == config_time(root):
            return RecentCosts(rows, age, dict(settings["budget"]), float(settings["price_factor"]))
    except (OSError, ValueError, LookupError, TypeError):
        return RecentCosts([], None, *_settings_now(root))
    return RecentCosts(rows, age, *_settings_now(root))


def _spent(row: dict[str, Any]) -> Spent:
    return Spent(float(row["cost_usd"]), bool(row["unpriced_calls"]))


def _settings_now(root: Path) -> tuple[dict[str, float | None], float]:
    """Only between an edit of config.toml and the next sync, since reading TOML needs slow imports."""
    if config_time(root) is not None:
        from ccetl.base.config import read_config

        with suppress(CcetlError, OSError):
            config = read_config(root / "config.toml")
            return config.budget._asdict(), config.price_factor
    return {}, 1
