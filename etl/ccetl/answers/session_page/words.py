"""How the page words its figures, and names the places in its text."""

from datetime import datetime

from ccetl.answers.recall.course import Event, Row
from ccetl.base.wording import rounded_dollars


def dollars(amount: float | None) -> str:
    if amount is None:
        return "no price"
    return "<$0.01" if 0 < amount < 0.005 else rounded_dollars(amount)


def tokens(count: float) -> str:
    return f"{count / 1e6:.2g}M" if count >= 999_500 else f"{count / 1e3:.0f}k" if count >= 1000 else f"{count:.0f}"


def time_of(moment: datetime | None, *, with_day: bool = False) -> str:
    if moment is None:
        return ""
    return f"{moment.day} {moment:%b}, {moment:%H:%M}" if with_day else f"{moment:%H:%M}"


def one_line(text: str | None, most: int) -> str:
    line = " ".join((text or "")[: 4 * most].split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


def turn_name(turn: Row) -> str:
    return f"Turn {turn['turn_number']}" if turn["turn_number"] else "With no logged prompt"


def event_in_words(event: Event) -> str:
    if event.kind == "commit":
        return f"Commit: {event.subject}" if event.subject else "Commit"
    if event.kind == "compaction":
        return "Compaction" + (f" of {tokens(event.tokens)} tokens" if event.tokens else "")
    extra = f", for {dollars(event.cost_usd)} extra" if event.cost_usd else ""
    cause = (event.subject or "").replace("_", " ")
    return f"Cache miss ({cause}): {tokens(event.tokens or 0)} tokens written again{extra}"


def turn_anchor(number: int) -> str:
    return f"turn-{number}"


def event_anchor(event: Event) -> str:
    return f"{event.kind}-{event.position}"


def agent_anchor(agent: Row) -> str:
    return f"agent-{agent['number']}"
