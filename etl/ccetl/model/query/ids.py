"""Turns the start of a session's or an agent's id into the whole id, in the same way for every command."""

from collections.abc import Iterable

from ccetl.base.errors import CcetlError, UsageError
from ccetl.base.wording import first_few

_LISTED = 5


def whole_id(start: str, ids: Iterable[str | None], noun: str = "session") -> str | None:
    """None if no id starts so. A whole id stands for itself, even where it is the start of another."""
    typed = start.strip().removesuffix("…")  # As a table cuts it.
    found = sorted({name for name in ids if name and typed and name.lower().startswith(typed.lower())})
    if typed in found:
        return typed
    found = [name for name in found if len(name) == len(typed)] or found
    if len(found) > 1:
        listed = ", ".join(found[:_LISTED]) + (", …" if len(found) > _LISTED else "")
        raise UsageError(f"'{start}' is the start of {len(found):,} {noun} ids: {listed}. Give more of it.")
    return found[0] if found else None


def no_such_id(start: str, noun: str = "session", advice: str = "`ccetl report sessions` lists them.") -> str:
    return f"No {noun} has an id that starts with '{start}'. {advice}"


def several_fit(flag: str, name: str, found: Iterable[str | None]) -> str | None:
    """What to say where a folder's name, given for a path, stands for more than one."""
    if "/" in name or "\\" in name:
        return None
    paths = sorted({path[:2].upper() + path[2:] if path[1:2] == ":" else path for path in found if path})
    if len(paths) < 2:
        return None
    return f"--{flag} {name} takes in {first_few(paths, _LISTED)}. For only one of them, give it whole."


def known_session(start: str, ids: Iterable[str | None]) -> str:
    """For the archive's commands, to which a session that is not stored is a failure and no wrong call."""
    if found := whole_id(start, ids):
        return found
    raise CcetlError(no_such_id(start))


def complete(start: str, ids: Iterable[str | None], noun: str, advice: str) -> str:
    if found := whole_id(start, ids, noun):
        return found
    raise UsageError(no_such_id(start, noun, advice))
