"""The conversation as HTML: a section for each turn, with tool results, thinking and subagents folded."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ccetl.answers.recall.conversation import Entry, Placed, arguments_in_words, without_wrappers
from ccetl.answers.recall.course import Course, Event, Row
from ccetl.answers.session_page import words
from ccetl.answers.session_page.markup import Content, Markup, element, joined
from ccetl.answers.session_page.prose import Prose, diff
from ccetl.base.wording import counted, duration_in_words

_SUMMARY = 140  # Characters of a step's one line.
_OPEN_DIFF_LINES = 40
_FOLDED_PROMPT = 3000  # A longer one is mostly something pasted.
_DEEPEST = 40  # Browsers flatten what is nested much deeper.
_RESTATED = re.compile(r"<command-message>.*?</command-message>")  # A slash command's name, once more.
_SPEAKERS = {"prompt": "User", "timer": "Timer", "agent_prompt": "Caller"}
_ASIDES = {"meta": "Aside", "prompt": "Aside", "agent_message": "Another agent"}
_CONTEXT = re.compile(r"\s*<(ide_\w+|system-reminder)>.*</\1>\s*", re.DOTALL)  # What an editor adds to a prompt.


class Text:
    """`anchors` collects the places that the picture can lead to."""

    def __init__(self, course: Course, images: dict[int, list[Markup]], speaker: str, wanted: Iterable[int]) -> None:
        """`wanted` are the positions of further calls that something leads to."""
        self.anchors: set[str] = set()
        self._course, self._images, self._speaker, self._prose = course, images, speaker, Prose()
        self._turns = {turn["turn_number"]: turn for turn in course.turns}
        self._results = defaultdict[str | None, list[Entry]](list)
        self._waiting = defaultdict[str | None, deque[Event | int]](deque)  # By thread, in order.
        threads = {call.position: call.agent_id for call in course.calls}
        marks: list[Event | int] = [*(event for event in course.events if event.kind != "subagent"), *wanted]
        for mark in sorted(marks, key=_place_of):
            self._waiting[mark.agent_id if isinstance(mark, Event) else threads[mark]].append(mark)

    def sections(self, entries: Sequence[Placed]) -> Markup:
        calls = {entry.tool_call_id for _, entry in entries if entry.kind == "tool_call"} - {None}
        for _, entry in entries:
            if entry.kind == "tool_result" and entry.tool_call_id in calls:
                self._results[entry.tool_call_id].append(entry)
        rest = (it for it in entries if it[1].kind != "tool_result" or it[1].tool_call_id not in calls)
        return joined(self._turn(number, list(own)) for number, own in groupby(rest, lambda it: it[1].turn_number))

    def _turn(self, number: int | None, entries: list[Placed]) -> Markup:
        turn = self._turns.get(number)
        # Turn 0 can have entries both before the first prompt and after the last.
        anchor = self._anchor(words.turn_anchor(number)) if turn and number is not None else None
        steps = self._nested(entries)
        if not turn:
            return element("section.turn", steps)
        undone = turn["is_undone"] and element(
            "p.warning", "Undone: the person rewound this turn. Its cost still counts."
        )
        facts = element("small", " · ".join(turn_facts(turn)))
        heading = element("h2", element("a", words.turn_name(turn), href="#turns"), " ", facts)
        return element("section.turn" + ".undone" * bool(turn["is_undone"]), heading, undone, steps, id=anchor)

    def _nested(self, entries: list[Placed]) -> list[Content]:
        levels: list[list[Content]] = [[]]
        openings: list[Placed] = []

        def close_down_to(depth: int) -> None:
            while openings and (openings[-1][0] > depth or len(openings) > _DEEPEST):
                (_, opening), steps = openings.pop(), levels.pop()
                levels[-1].append(self._subagent(opening, [steps, *self._marks(opening.agent_id, None)]))

        for depth, entry in entries:
            close_down_to(depth - (entry.kind == "subagent"))
            if entry.kind == "subagent":
                openings.append((depth, entry))
                levels.append([])
            else:
                levels[-1] += [*self._marks(entry.agent_id, entry.position), self._step(entry)]
                if entry.kind == "tool_call" and entry.position is not None:
                    levels[-1] += self._marks(entry.agent_id, entry.position + 1, only_commits=True)
        close_down_to(-1)
        return levels[0]

    def _marks(self, agent_id: str | None, position: int | None, *, only_commits: bool = False) -> Iterator[Markup]:
        """What has happened in a thread up to a position."""
        waiting = self._waiting[agent_id]
        while waiting:
            mark = waiting[0]
            is_commit = isinstance(mark, Event) and mark.kind == "commit"
            if (position is not None and _place_of(mark) > position) or (only_commits and not is_commit):
                return
            waiting.popleft()
            if isinstance(mark, Event):
                anchor = self._anchor(words.event_anchor(mark))
                yield element(f"p.event.{mark.kind}", words.event_in_words(mark), id=anchor)
            else:
                yield element("span.place", id=self._anchor(f"at-{mark}"))

    def _step(self, entry: Entry) -> Markup:
        text = entry.text or ""
        if text == "[image]" and entry.position is not None and (images := self._images.get(entry.position)):
            return element("div.said", images.pop(0))
        if entry.kind == "answer":
            return element("div.answer", self._label(self._speaker, entry), self._prose.message(text))
        if entry.kind == "plan":
            return element("div.plan", self._label(f"{self._speaker}'s plan", entry), self._prose.message(text))
        if entry.kind in _SPEAKERS and not _CONTEXT.fullmatch(text):
            said = self._prose.message(text)
            if len(text) > _FOLDED_PROMPT:
                start = element("p", words.one_line(text, 400))
                said = joined([start, element("details", element("summary", "The whole message"), said)])
            return element("div.said", self._label(_SPEAKERS[entry.kind], entry), said)
        if entry.kind in ("slash_command", "shell_command"):
            command = element("p", element("code", without_wrappers(_RESTATED.sub("", text)).strip()))
            return element("div.said", self._label("User", entry), command)
        if entry.kind == "tool_call":
            return self._call(entry)
        if entry.kind == "gap":
            return element("p.event", text)
        is_prose = entry.kind in ("thinking", "compact_summary", "agent_message")
        name = _ASIDES.get(entry.kind) or entry.kind.replace("_", " ").capitalize()
        body = self._prose.message(text) if is_prose else element("pre", text)
        return _folded("aside", name, words.one_line(without_wrappers(text[:1000]), _SUMMARY), body)

    def _call(self, call: Entry) -> Markup:
        text = call.text or ""
        if call.diff is not None:
            given = diff(call.diff)
        elif call.tool_kind == "shell":
            given = self._prose.code(text, "bash")
        else:
            given = element("pre", arguments_in_words(call.input))
        results = (element("pre.result", result.text or "(empty)") for result in self._results[call.tool_call_id])
        outcome = call.outcome not in (None, "ok") and element("em", (call.outcome or "").replace("_", " "))
        summary = [element("code", words.one_line(text, _SUMMARY)), " ", outcome]
        is_open = bool(call.diff and call.outcome == "ok" and call.diff.count("\n") <= _OPEN_DIFF_LINES)
        if is_open:
            return _folded("call", call.tool_name, summary, [given, _folded("aside", "Result", "", results)], open=True)
        return _folded("call", call.tool_name, summary, [given, results])

    def _subagent(self, opening: Entry, steps: Content) -> Markup:
        agent = self._course.agents.get(opening.agent_id or "")
        if not agent:
            return _folded("agent", "Subagent", opening.text, steps)
        facts = [counted(agent["calls"], "call"), words.dollars(agent["cost_usd"])] if agent["calls"] else ["no log"]
        if session_id := agent["own_session_id"]:
            steps = [
                element("p.note", "It has a session of its own: ", element("code", f"ccetl show {session_id}")),
                steps,
            ]
        summary = [words.one_line(opening.text, _SUMMARY), element("small", [f" · {fact}" for fact in facts])]
        return _folded("agent", "Subagent", summary, steps, id=self._anchor(words.agent_anchor(agent)))

    def _label(self, speaker: str, entry: Entry) -> Markup:
        return element("p.speaker", element("b", speaker), " ", words.time_of(entry.ts))

    def _anchor(self, name: str) -> str | None:
        """None if the page has it already."""
        is_new = name not in self.anchors
        self.anchors.add(name)
        return name if is_new else None


def turn_facts(turn: Row) -> list[str]:
    facts = [words.time_of(turn["started_at"], with_day=True)]
    if turn["calls"]:
        facts += [
            words.dollars(turn["cost_usd"]),
            duration_in_words(turn["working_ms"]),
            counted(turn["calls"], "call"),
        ]
    return list(filter(None, facts))


def _place_of(mark: Event | int) -> int:
    """A commit follows the call that made it."""
    return mark.position + (mark.kind == "commit") if isinstance(mark, Event) else mark


def _folded(kind: str, name: str | None, summary: Content, body: Content, **attributes: object) -> Markup:
    return element(
        f"details.{kind}", element("summary", element("b", name or "Tool"), " ", summary), body, **attributes
    )
