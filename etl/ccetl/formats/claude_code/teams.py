"""Messages between the members of an agent team."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ccetl.formats.fields import Record, as_text, record_in

LEAD = "team-lead"
BANNER = "Another Claude session sent a message:"
_OPENING = re.compile(r"^<teammate-message\b([^>]*)>", re.MULTILINE)
_CLOSING = "</teammate-message>"
_SENDER = re.compile(r'teammate_id="([^"@]+)')
# The client's own signals travel as JSON in the same envelope.
_SIGNAL = re.compile(r"idle_notification|teammate_terminated|task_completed|\w+_(?:request|response|approved|rejected)")


class Message(NamedTuple):
    sender: str | None
    body: str | None  # None for a signal of the client's. One that says "I am idle" can hold the sender's last words.
    is_idle_signal: bool


def received_messages(text: str) -> Iterator[Message]:
    _, *pieces = _OPENING.split(text.replace(f"{_CLOSING}<", f"{_CLOSING}\n<").removeprefix(BANNER).lstrip())
    for attributes, rest in zip(pieces[::2], pieces[1::2], strict=True):
        sender, body = _SENDER.search(attributes), (rest.rpartition(_CLOSING)[0] or rest).strip()
        name = sender[1] if sender else None
        if not _is_signal(body):
            yield Message(name, body, is_idle_signal=False)
        elif (signal := record_in(body))["type"] == "idle_notification":
            yield Message(name, as_text(signal.get("result")), is_idle_signal=True)
        else:
            yield Message(name, None, is_idle_signal=False)


def sent_message(arguments: Record) -> tuple[str | None, str | None]:
    """The recipient and text of a `SendMessage` call. Older clients named both arguments otherwise."""
    recipient = as_text(arguments.get("to") or arguments.get("recipient"))
    is_plain = arguments.get("type", "message") == "message"
    text = as_text(arguments.get("message") or (is_plain and arguments.get("content")))
    return recipient, None if text and _is_signal(text) else text


def _is_signal(body: str) -> bool:
    return body.startswith("{") and _SIGNAL.fullmatch(as_text(record_in(body).get("type")) or "") is not None
