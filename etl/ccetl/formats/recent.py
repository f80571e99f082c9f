"""What a parser remembers between records. It is saved with the cursor, so it has to stay small."""

from typing import TypeVar

_Value = TypeVar("_Value")


def remember(recent: dict[str, _Value], key: str, value: _Value, most: int = 64) -> None:
    """The oldest entry makes room for the new one."""
    recent[key] = value
    if len(recent) > most:
        del recent[next(iter(recent))]
