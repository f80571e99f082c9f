"""Puts all the page's questions to a warehouse, or to a team's exports."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date, datetime
from functools import partial
from typing import Any

from ccetl.answers.dashboard.answers import Answers
from ccetl.answers.dashboard.commands import Commands
from ccetl.answers.dashboard.names import Names, Row
from ccetl.answers.dashboard.queries import Queries, query_text
from ccetl.answers.insight.advice import advice_in
from ccetl.archive.secrets.hiding import hide_secrets
from ccetl.base.errors import NotExportedError
from ccetl.model.query.database import Database, Opener
from ccetl.model.query.filters import Filters, zone_named
from ccetl.model.query.scope import Scope

MOST_ADVISED_CALLS = 1_000_000  # Advice replays every call, and holds them all in memory.


@dataclass
class Survey:
    answers: Answers
    today: date
    nothing: str | None  # Why there is nothing to show.
    facts: dict[str, Any]  # What else the page's script needs.
    masked_secrets: int


def survey(opened: Opener, filters: Filters, *, with_text: bool, with_titles: bool) -> Survey:
    with ThreadPoolExecutor(1) as pool, opened(filters) as database:
        timezone = database.timezone
        today = datetime.now(zone_named(timezone)).date()
        masked, names = hide_secrets(database) if with_text else 0, Names(database, with_text=with_text)
        commands, queries = (
            Commands(database, names, filters.get("timezone")),
            Queries(database, with_text=with_text),
        )
        unadvised: list[str] = []
        calls = queries.ask("calls").rows[0][0]
        advice = None
        if 0 < calls <= MOST_ADVISED_CALLS:
            database.keep("usage", without=["message_id", "request_id"], for_cursors=True)
            # Much of the time that advice takes is planning, which uses one core.
            advice = pool.submit(_advice, database, unadvised)
        answers = Answers(queries, commands, names, today)
        answers.describe_sessions(with_titles=with_text and with_titles)
        if "drivers" not in queries.lacks:
            answers.add_changes(partial(_drivers, opened, filters))
        answers.add_advice(*(advice.result() if advice else ([], [])))
        clients = database.rows("from clients")
        nothing = _why_nothing(database, opened, filters) if answers.total("calls") is None else None
    facts = {
        "timezone": timezone,
        "clients": clients,
        "filters": _in_words(commands.shown_scope),
        "today": today,
        "filtered_days": commands.filtered_days(),
        "cut_days": commands.cut_days(),
        "folder": commands.folder,
        "needs_warehouse": commands.needs_warehouse,
        "flags": commands.constant_flags(),
        "periods": [asdict(period) | {"flags": commands.period_flags(period)} for period in answers.periods],
        "is_from_exports": database.exports is not None,
        "lacks": {name: _without_folder(why, database) for name, why in queries.lacks.items()},
        "left_out": [_without_folder(remark, database) for remark in database.left_out],
        "unadvised": unadvised,
        "is_too_large_for_advice": calls > MOST_ADVISED_CALLS,
        "nothing": nothing,
    }
    return Survey(answers, today, nothing, facts, masked)


def _without_folder(remark: str, database: Database) -> str:
    """An export is named from the team's folder, since a page holds no full path."""
    folder = (database.exports or "").rstrip("/\\")
    return re.sub(rf"{re.escape(folder)}([/\\])?", lambda found: "" if found[1] else "the export", remark)


def _advice(database: Database, unadvised: list[str]) -> tuple[list[Row], list[Row]]:
    """What to change, and what has been changed already. Both read the replays, which are run once."""
    in_force = []
    with suppress(NotExportedError):
        database.keep("cache_lifetime_replay")
        database.keep("compaction_what_if")
        in_force = database.rows(query_text("in_force"))
    advice = advice_in(database, unadvised)
    return advice, [row for row in in_force if all(row["setting"] != other["setting"] for other in advice)]


def _drivers(opened: Opener, filters: Filters, since: date | None, until: date | None) -> list[Row]:
    with opened({**filters, "since": since, "until": until}) as database:
        return database.rows(query_text("working/drivers"))


def _in_words(scope: Scope) -> list[str]:
    given = {name: value for name, value in asdict(scope).items() if value is not None}
    return [
        f"{name} {value.isoformat(' ', 'minutes') if isinstance(value, datetime) else value}"
        for name, value in given.items()
    ]


def _why_nothing(database: Database, opened: Opener, filters: Filters) -> str:
    if database.scope != Scope():
        with opened({"timezone": filters.get("timezone")}) as everything:
            ((first, last),) = everything.execute(query_text("covered")).fetchall()
        covered = f" The logs cover {first} to {last}." if first else ""
        return f"No prompt or call matches these filters.{covered}"
    if database.exports:
        return "The exports hold no prompt or call."
    return "The warehouse is empty. Load your logs with `ccetl sync`."
