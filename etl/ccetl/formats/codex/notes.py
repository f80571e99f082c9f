"""The rarer facts. `rows.Note` lists their kinds."""

import re

from ccetl.formats.codex import calls, messages
from ccetl.formats.codex.line import Line
from ccetl.formats.fields import Record, as_count, as_number, as_record, as_text, as_whole
from ccetl.formats.recent import remember

_WINDOWS_BY_HOURS = {5: "five_hour", 24: "one_day", 168: "seven_day", 720: "thirty_day"}
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")


def add_repository(line: Line) -> None:
    if url := as_text(as_record(line.payload.get("git")).get("repository_url")):
        line.add_note("repository", None, repository=_CREDENTIALS.sub("", url))


def add_continuation(line: Line) -> None:
    """A rollback starts a second file of the same thread, whose header says where in the first it goes on from.

    A fork has such a header too, but no earlier turns of its own for the note to apply to.
    """
    base = as_record(line.payload.get("history_base"))
    if (ordinal := as_whole(base.get("end_ordinal_exclusive"))) is not None:
        line.add_note("rollback", None, from_ordinal=ordinal)


def add_rollback(line: Line) -> None:
    """Older clients log how many turns were taken back."""
    ordinals, count = line.carry.prompt_ordinals, as_count(line.payload.get("num_turns"))
    if count and ordinals:
        line.add_note("rollback", None, from_ordinal=ordinals[-count:][0])
        del ordinals[-count:]


def add_title(line: Line) -> None:
    title = as_text(line.payload.get("thread_name"))
    if title and line.payload.get("thread_id") in (None, line.identity.session_id):
        line.add_note("title", None, title=title, given_by="custom-title", leaf_uuid=None)


def add_compaction(line: Line) -> None:
    name = line.name_in_turn("compaction", "")
    line.add_note("compaction", name, trigger=None, tokens_before=None, tokens_after=None, duration_ms=None)
    line.carry.has_compacted = True
    calls.mark_compaction(line)
    messages.add_compact_summary(line, name)


def add_turn_end(line: Line) -> None:
    messages.add_compact_command(line)
    line.carry.is_reviewing = False
    if (duration_ms := as_whole(line.payload.get("duration_ms"))) is not None:
        line.add_note("turn_duration", line.carry.turn, duration_ms=duration_ms)
    if error := as_record(line.payload.get("error")):
        add_error(line, error)


def add_error(line: Line, error: Record) -> None:
    """A failed turn can say so in an event of its own and again at its end."""
    cause = next(iter(as_record(error.get("codex_error_info")).values()), None)
    status = as_whole(as_record(cause).get("http_status_code"))
    line.add_note("api_error", line.carry.turn, is_retry=False, status=status)


def add_rate_limits(line: Line) -> None:
    """Each `token_count` repeats them. A turn keeps each reading once."""
    limits, carry = as_record(line.payload.get("rate_limits")), line.carry
    for number, slot in enumerate(("primary", "secondary")):
        window = as_record(limits.get(slot))
        used = as_number(window.get("used_percent"))
        if used is None:
            continue
        name, resets_at = _limit_name(limits, window, slot), as_whole(window.get("resets_at"))
        reading = f"{name} {used} {resets_at}"
        if reading in carry.occurrences:
            continue
        remember(carry.occurrences, reading, 1)
        wait, ts = as_whole(window.get("resets_in_seconds")), line.where[3]
        if resets_at is None and wait is not None and ts is not None:
            resets_at = ts // 1_000_000 + wait
        facts = {"used_share": min(used / 100, 1), "resets_at": resets_at, "is_reached": used >= 100}
        line.add_note("rate_limit", f"{carry.turn} {reading}", number, limit_name=name, **facts)


def _limit_name(limits: Record, window: Record, slot: str) -> str:
    """By its length, since the primary one is five hours on one plan and a week on another."""
    minutes, limit_id = as_whole(window.get("window_minutes")), as_text(limits.get("limit_id"))
    name = slot if minutes is None else _WINDOWS_BY_HOURS.get(round(minutes / 60), f"{minutes}_minute")
    return name if limit_id in (None, "codex") else f"{name}_{limit_id}"
