"""A conversation as text for a terminal."""

from collections.abc import Iterable, Iterator
from textwrap import indent

from ccetl.answers.recall.conversation import Entry, Placed, arguments_in_words, without_wrappers
from ccetl.cli.output.cells import dollars, minute
from ccetl.cli.output.layout import one_line, screen_width, start_of
from ccetl.cli.output.terminal import inert


class Voices:
    """What a transcript calls each entry, and which ones it gives whole. The others get one line."""

    def __init__(self, model: str, *, is_full: bool, position: int | None) -> None:
        self.speakers = {
            "prompt": "User",
            "timer": "Timer",
            "agent_prompt": "Caller",
            "agent_message": "Another agent",
            "answer": model,
            "plan": f"{model}'s plan",
            "thinking": f"{model}'s thinking",
        }
        self._is_full, self._position = is_full, position

    def is_hit(self, entry: Entry) -> bool:
        return self._position is not None and entry.position == self._position

    def is_whole(self, entry: Entry) -> bool:
        is_asked_for = (self._is_full or self.is_hit(entry)) and entry.position is not None
        return entry.kind in self.speakers or entry.kind == "tool_result" or is_asked_for

    def label_of(self, entry: Entry) -> str:
        if entry.kind in ("tool_call", "tool_result"):
            return one_line("Result of " * (entry.kind == "tool_result") + tool_in_words(entry))
        return (self.speakers.get(entry.kind) or entry.kind.replace("_", " ").capitalize()) + _outcome(entry)


def transcript_lines(entries: Iterable[Placed], voices: Voices) -> Iterator[str]:
    step, width = "│ ", screen_width()
    last_depth, was_brief = 0, False
    for depth, entry in entries:
        margin, is_whole = step * depth, voices.is_whole(entry)
        is_brief = not is_whole and entry.kind != "subagent"
        if not (is_brief and was_brief and depth == last_depth):
            yield (step * min(depth - (entry.kind == "subagent"), last_depth)).rstrip()
        if is_whole:
            text = _whole(entry, voices)
        elif is_brief:
            remarks = turn_remarks(entry)
            text = f"- {_in_one_line(entry, width - len(margin) - len(remarks) - 2)}{remarks}"
        else:
            text = one_line(f"Subagent {entry.agent_id}" + (f" ({entry.text})" if entry.text else ""))
        yield from (margin + line if line else margin.rstrip() for line in text.split("\n"))
        last_depth, was_brief = depth, is_brief


def turn_remarks(entry: Entry) -> str:
    """What follows the label of an entry: the cost of its turn, where that is given, and whether it was undone."""
    bound = "at least " * entry.is_turn_cost_lower_bound
    cost = "" if entry.turn_cost_usd is None else f", {bound}{dollars(entry.turn_cost_usd)}"
    return cost + " (undone)" * (entry.is_undone and entry.agent_id is None and entry.kind != "tool_call")


def tool_in_words(entry: Entry) -> str:
    return f"{entry.tool_name or 'a tool'}{_outcome(entry)}"


def _whole(entry: Entry, voices: Voices) -> str:
    body = entry.text or ""
    if entry.kind == "tool_call":
        body = arguments_in_words(entry.input) if entry.diff is None else f"{entry.text}\n{entry.diff}"
    label = f"{voices.label_of(entry)}, {minute(entry.ts)}{turn_remarks(entry)}{'  <--' * voices.is_hit(entry)}"
    return "\n".join([label, indent(inert(body).strip("\n"), "  ")]).rstrip("\n")


def _in_one_line(entry: Entry, width: int) -> str:
    if entry.kind == "tool_call":
        return start_of(f"{tool_in_words(entry)}: {entry.text}", width)
    if entry.kind == "gap":
        return f"({entry.text})"
    return start_of(f"({entry.kind.replace('_', ' ')}) {without_wrappers(entry.text or '')}", width)


def _outcome(entry: Entry) -> str:
    return "" if entry.outcome in (None, "ok") else f" [{entry.outcome}]".replace("_", " ")
