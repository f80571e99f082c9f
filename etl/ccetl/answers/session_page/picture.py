"""A session over time, as SVG: the cost so far, the size of the context, what happened, and a lane for each subagent.

Across, everything is placed in percent, so the picture fills any width and its text keeps its size.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import accumulate, pairwise

from ccetl.answers.recall.course import Course, Event, Row
from ccetl.answers.session_page import words
from ccetl.answers.session_page.clock import Clock
from ccetl.answers.session_page.markup import Content, Markup, element
from ccetl.base.wording import duration_in_words

Point = tuple[float, float]  # A place on the axis, and a value.
Link = Callable[..., str | None]  # The address of the first of some anchors that the page has.

_STEPS_ACROSS = 1000  # A curve keeps at most two points for each.
_PANEL = 84
_HEADING = 22
_TURNS_TOP, _TURNS_HEIGHT = 2, 20
_COST_TOP = _TURNS_TOP + _TURNS_HEIGHT + _HEADING + 2
_CONTEXT_TOP = _COST_TOP + _PANEL + _HEADING + 4
_LANES_TOP = _CONTEXT_TOP + _PANEL + _HEADING + 4
_LANES_HEIGHT = 320
_LABELLED_LANE, _THINNEST_LANE = 16, 3
_MOST_MARKS = 600  # Of each kind. More would only hide each other.
_TICKS = 5


def picture(course: Course, link: Link) -> Markup:
    course, is_dated = _dated(course)
    ends = (agent[end] for agent in course.agents.values() for end in ("ts", "ended_at"))
    starts = (turn["started_at"] for turn in course.turns)
    clock = Clock([*(call.ts for call in course.calls), *(event.ts for event in course.events), *starts, *ends])
    if not (clock and course.calls):
        return Markup()
    drawing = _Drawing(course, clock, link)
    lanes, bottom = drawing.lanes()
    return element(
        "svg",
        drawing.folds(),
        drawing.turns(),
        drawing.cost(),
        drawing.context(),
        drawing.events(),
        lanes,
        is_dated and drawing.axis(bottom + 16),
        width="100%",
        height=bottom + 22,
        role="group",
        aria_label="The cost so far and the size of the context, over time. The index of turns has the figures.",
    )


def _dated(course: Course) -> tuple[Course, bool]:
    """A capture has no times. Its calls are then drawn evenly, in their order."""
    if any(call.ts for call in course.calls):
        return course, True
    positions = sorted({call.position for call in course.calls} | {event.position for event in course.events})
    times = {it: datetime.fromtimestamp(0, UTC) + timedelta(seconds=rank + 1) for rank, it in enumerate(positions)}
    calls = [call._replace(ts=times[call.position]) for call in course.calls]
    events = [event._replace(ts=times[event.position]) for event in course.events]

    def span(own: list[datetime]) -> Row:
        first = min(own) - timedelta(seconds=0.5) if own else None
        return {"started_at": first, "ts": first, "ended_at": max(own, default=None)}

    turns = [it | span([times[c.position] for c in calls if c.turn_id == it["turn_id"]]) for it in course.turns]
    agents = {
        name: it | span([times[c.position] for c in calls if c.agent_id == name]) for name, it in course.agents.items()
    }
    return Course(calls, events, turns, agents), False


def _percent(place: float) -> str:
    return f"{100 * place:.2f}%"


class _Drawing:
    def __init__(self, course: Course, clock: Clock, link: Link) -> None:
        self._course, self._clock, self._link = course, clock, link
        dated = ((clock.place_of(call.ts), call) for call in course.calls if call.ts)
        self._calls = sorted(dated, key=lambda it: (it[0], it[1].position))
        self._total = sum(call.cost_usd or 0 for call in course.calls)
        self._turn_anchors = {turn["turn_id"]: words.turn_anchor(turn["turn_number"]) for turn in course.turns}

    def folds(self) -> Iterator[Markup]:
        for fold in self._clock.folds:
            pause = element("title", f"A pause of {duration_in_words(fold.length.total_seconds() * 1000)}, folded")
            size = {"width": _percent(fold.end - fold.start), "height": _CONTEXT_TOP + _PANEL - _COST_TOP}
            yield element("rect.fold", pause, x=_percent(fold.start), y=_COST_TOP, **size)

    def turns(self) -> Iterator[Markup]:
        """A band for each, from its prompt to the next. The costlier it was, the darker it is."""
        dated = [turn for turn in self._course.turns if turn["started_at"]]
        turns = sorted(dated, key=lambda turn: self._clock.place_of(turn["started_at"]))
        places = [*(self._clock.place_of(turn["started_at"]) for turn in turns), 1]
        costliest = max((turn["cost_usd"] or 0 for turn in turns), default=0) or 1
        spans = list(zip(turns, pairwise(places), strict=True))
        for turn, (start, end) in sorted(spans, key=lambda it: it[1][0] - it[1][1])[:_MOST_MARKS][::-1]:
            cost, number = words.dollars(turn["cost_usd"]), turn["turn_number"]
            shade = f"{0.12 + 0.5 * (turn['cost_usd'] or 0) / costliest:.2f}"
            labels = ((0.3, f"{words.turn_name(turn)} · {cost}"), (0.07, f"{number} · {cost}"), (0.02, str(number)))
            least, label = next((it for it in labels if end - start >= it[0]), (0, ""))
            is_tight = end - start < 2.8 * least and least < 0.3
            yield self._mark(
                f"{words.turn_name(turn)}, {cost}: {turn['title'] or ''}",
                [words.turn_anchor(number)],
                element(
                    "rect.band" + ".undone" * bool(turn["is_undone"]),
                    x=_percent(start),
                    y=_TURNS_TOP,
                    width=_percent(max(end - start, 0.002)),
                    height=_TURNS_HEIGHT,
                    fill_opacity=shade,
                ),
                element(
                    "line.prompt", x1=_percent(start), x2=_percent(start), y1=_TURNS_TOP, y2=_TURNS_TOP + _TURNS_HEIGHT
                ),
                label and element("text.ink" + ".roomy" * is_tight, label, x=_percent(start), dx=4, y=_TURNS_TOP + 14),
            )

    def cost(self) -> Content:
        so_far = accumulate(call.cost_usd or 0 for _, call in self._calls)
        points = list(zip((place for place, _ in self._calls), so_far, strict=True))
        figure = words.dollars(self._total) if self._total else "no price"
        return _panel("cost", "Cost so far", figure, _COST_TOP, points)

    def context(self) -> Content:
        points = [(at, call.context_tokens) for at, call in self._calls if call.context_tokens and not call.agent_id]
        peak = f"up to {words.tokens(max(size for _, size in points))} tokens" if points else "not logged"
        return _panel("context", "Context", peak, _CONTEXT_TOP, points)

    def events(self) -> Iterator[Markup]:
        turn_at = {call.position: call.turn_id for call in self._course.calls}
        for kind in ("compaction", "cache_miss", "commit"):
            # A subagent's context is not drawn, and so neither is what happened to it.
            events = [it for it in self._course.events if it.kind == kind and (kind == "commit" or not it.agent_id)]
            for event in sorted(events, key=lambda event: -(event.cost_usd or 0))[:_MOST_MARKS]:
                if event.ts:
                    anchors = [words.event_anchor(event), self._turn_anchors.get(turn_at.get(event.position), "")]
                    title = f"{words.time_of(event.ts)} {words.event_in_words(event)}"
                    yield self._mark(title, anchors, self._shape_of(event, _percent(self._clock.place_of(event.ts))))

    def lanes(self) -> tuple[Content, int]:
        """Also where the picture ends. With too many subagents for a lane each, later ones reuse the lanes."""
        agents = [agent for agent in self._course.agents.values() if agent["ts"]]
        if not agents:
            return None, _CONTEXT_TOP + _PANEL
        height = min(max(_LANES_HEIGHT // len(agents), _THINNEST_LANE), _LABELLED_LANE)
        count = min(len(agents), _LANES_HEIGHT // _THINNEST_LANE)
        costliest = max(agent["cost_usd"] or 0 for agent in agents) or 1
        own = sum(agent["cost_usd"] or 0 for agent in agents if not agent["own_session_id"])
        apart = sum(agent["cost_usd"] or 0 for agent in agents if agent["own_session_id"])
        costs = [words.dollars(own)] * bool(own) + [f"{words.dollars(apart)} in sessions of their own"] * bool(apart)
        unlogged = sum(not agent["calls"] for agent in agents)
        costs += [f"{unlogged:,} with no log, and so no known cost"] * bool(unlogged)
        marks = [_heading("Subagents", "; ".join(costs), _LANES_TOP)]
        for number, agent in enumerate(agents):
            start, end = (self._clock.place_of(agent[it] or agent["ts"]) for it in ("ts", "ended_at"))
            top, cost = _LANES_TOP + number % count * height, agent["cost_usd"]
            label = words.one_line(self._course.name_of(agent["agent_id"]), 34)
            label += "" if cost is None else f" · {words.dollars(cost)}"
            shade = f"{0.5 + 0.5 * (cost or 0) / costliest:.2f}"
            size = {"width": _percent(max(end - start, 0.004)), "height": height - (3 if height > 6 else 1)}
            bar = element("rect.lane", x=_percent(min(start, 0.996)), y=top, rx=2, fill_opacity=shade, **size)
            text = height == _LABELLED_LANE and _beside(label, start, end, top + 11)
            anchors = [words.agent_anchor(agent), self._turn_anchors.get(agent["turn_id"], "")]
            marks.append(self._mark(label, anchors, bar, text))
        return marks, _LANES_TOP + count * height

    def axis(self, top: int) -> Iterator[Markup]:
        moments = [self._clock.moment_at(tick / (_TICKS - 1)) for tick in range(_TICKS)]
        has_days = moments[0].date() != moments[-1].date()
        is_brief = not has_days and len({words.time_of(moment) for moment in moments}) < _TICKS
        for tick, moment in enumerate(moments):
            label = f"{moment:%H:%M:%S}" if is_brief else words.time_of(moment, with_day=has_days)
            anchor = "start" if tick == 0 else "end" if tick == _TICKS - 1 else "middle"
            name = "text" + ".roomy" * (tick % 2)
            yield element(name, label, x=_percent(tick / (_TICKS - 1)), y=top, text_anchor=anchor)

    def _shape_of(self, event: Event, x: str) -> Markup:
        if event.kind == "compaction":
            ends = {"x1": x, "x2": x, "y1": _CONTEXT_TOP, "y2": _CONTEXT_TOP + _PANEL}
            return Markup(element("line.target", **ends) + element("line.compaction", **ends))
        if event.kind == "commit":
            return element("circle.commit", cx=x, cy=_COST_TOP + _PANEL, r=4.5)
        share = (event.cost_usd or 0) / (self._total or 1)
        return element("circle.miss", cx=x, cy=_CONTEXT_TOP + _PANEL, r=f"{min(3 + 16 * share**0.5, 8):.1f}")

    def _mark(self, title: str, anchors: list[str], *shapes: Content) -> Markup:
        return element("a", element("title", title), shapes, href=self._link(*anchors))


def _beside(label: str, start: float, end: float, y: int) -> Markup:
    """On the side of its bar that has more room, or on the bar where that is the widest."""
    if end - start >= max(start, 1 - end):
        return element("text.ink", label, x=_percent(start), dx=5, y=y)
    if start > 1 - end:
        return element("text", label, x=_percent(start), dx=-5, y=y, text_anchor="end")
    return element("text", label, x=_percent(end), dx=7, y=y)


def _heading(name: str, figure: str, top: int) -> Markup:
    return element("text", element("tspan.name", name), element("tspan", figure, dx=8), x=0, y=top - 6)


def _panel(name: str, title: str, figure: str, top: int, points: Sequence[Point]) -> Content:
    """A value holds until the next one, so the curve goes in steps."""
    highest = max((value for _, value in points), default=0) or 1
    by_step: dict[int, tuple[float, float]] = {}  # The highest and the last value in each.
    for place, value in points:
        step = round(place * _STEPS_ACROSS)
        by_step[step] = max(by_step.get(step, (0, 0))[0], value), value
    line = "".join(
        f"H{step}" + "".join(f"V{_PANEL - (_PANEL - 1) * value / highest:.1f}" for value in dict.fromkeys(values))
        for step, values in by_step.items()
    )
    line = f"M0 {_PANEL}{line}H{_STEPS_ACROSS}"
    curves = element("path.area", d=f"{line}V{_PANEL}Z"), element("path.curve", d=line)
    frame = {"viewBox": f"0 0 {_STEPS_ACROSS} {_PANEL}", "preserveAspectRatio": "none"}
    return _heading(title, figure, top), element(f"svg.{name}", curves, y=top, width="100%", height=_PANEL, **frame)
