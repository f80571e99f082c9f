"""Turns the start of a session's or an agent's id into the whole id."""

from collections.abc import Iterable

from ccetl.errors import UsageError

_LISTED = 5


def matching(prefix: str, ids: Iterable[str | None]) -> list[str]:
    """A whole id stands for itself, even where it is the start of another."""
    wanted = prefix.strip().removesuffix("…").lower()
    found = sorted({name for name in ids if name and wanted and name.lower().startswith(wanted)})
    return [name for name in found if name.lower() == wanted] or found


def complete(prefix: str, ids: Iterable[str | None], noun: str, advice: str) -> str:
    found = matching(prefix, ids)
    if not found:
        raise UsageError(f"No {noun} has an id that starts with '{prefix}'. {advice}")
    if len(found) > 1:
        listed = ", ".join(found[:_LISTED]) + (", …" if len(found) > _LISTED else "")
        raise UsageError(f"'{prefix}' is the start of {len(found):,} {noun} ids: {listed}. Give more of it.")
    return found[0]
