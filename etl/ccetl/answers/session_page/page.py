"""Puts a session's figures, its picture, its index and its text into one HTML file."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from string import Template

from ccetl.answers.recall.conversation import Conversation, Placed
from ccetl.answers.recall.course import Course, Row
from ccetl.answers.session_page import words
from ccetl.answers.session_page.fitting import fitted
from ccetl.answers.session_page.images import pasted_images
from ccetl.answers.session_page.markup import Content, Markup, element, joined
from ccetl.answers.session_page.picture import Link, picture
from ccetl.answers.session_page.text import Text
from ccetl.answers.styles import shared_styles
from ccetl.base.wording import counted, duration_in_words
from ccetl.model.query.database import Database

_ASSETS = Path(__file__).with_name("assets")
_MOST_STRETCHES = 5
_LEGEND = {"commit": "Commit", "compaction": "Compaction", "cache_miss": "Cache miss"}


def make_page(database: Database, conversation: Conversation, entries: Sequence[Placed], masked: int) -> str:
    """The database must hide its secrets already. `masked` says how many there were."""
    session, course = conversation.session, Course.of(database, conversation.session_id)
    has_images = any(entry.text == "[image]" for _, entry in entries)
    images = pasted_images(database, conversation.session_id) if has_images else {}
    stretches = course.stretches()[:_MOST_STRETCHES]
    text = Text(course, images, conversation.speaker, (stretch["position"] for stretch in stretches))
    sections = text.sections(fitted(entries))

    def link(*anchors: str) -> str | None:
        return next((f"#{anchor}" for anchor in anchors if anchor in text.anchors), None)

    title = words.one_line(session["title"], 100) or f"Session {conversation.session_id}"
    drawing = picture(course, link)
    parts = {
        "title": title,
        "subtitle": " · ".join(_whereabouts(session, conversation, database.timezone)),
        "masked": f"{counted(masked, 'secret was', 'secrets were')} masked" if masked else "No secret was found in it",
        "overview": [_totals(session, course), drawing, drawing and _legend(course, drawing)],
        "stretches": stretches and _stretches(stretches, link),
        "index": _index(course.turns, link),
        "conversation": sections,
    }
    style = shared_styles() + (_ASSETS / "page.css").read_text(encoding="utf-8")
    frame = Template((_ASSETS / "page.html").read_text(encoding="utf-8"))
    return frame.substitute({name: joined(part) for name, part in parts.items()}, style=style)


def _whereabouts(session: Row, conversation: Conversation, timezone: str) -> list[str]:
    start = session["started_at"]
    facts = [
        session["project"] and (PureWindowsPath(session["project"]).name or session["project"]),
        start and f"{start.day} {start:%b %Y, %H:%M} ({timezone})",
        f"{conversation.speaker} session {conversation.session_id}",
    ]
    return list(filter(None, facts))


def _totals(session: Row, course: Course) -> Markup:
    def total(name: str, figure: str, remark: str) -> Markup:
        return element("div", element("dt", name), element("dd", element("b", figure), element("small", remark)))

    def time_in(activity: str) -> int:
        return sum(turn[f"{activity}_ms"] or 0 for turn in course.turns)

    cost, costliest = session["cost_usd"], max(course.turns, key=lambda turn: turn["cost_usd"] or 0, default=None)
    share = (costliest["cost_usd"] or 0) / cost if cost and costliest and len(course.turns) > 1 else None
    has_unlogged = any(not agent["calls"] for agent in course.agents.values())
    is_lower_bound = cost and (session["unpriced_calls"] or session["lower_bound_calls"] or has_unlogged)
    activities = {"model": "model", "tools": "tools", "person": "waiting for you"}
    times = [
        _unbroken(f"{name} {duration_in_words(time_in(it))}") for it, name in activities.items() if time_in(it) >= 500
    ]
    work = [counted(session["tool_calls"], "tool call")] + [counted(len(course.agents), "subagent")] * bool(
        course.agents
    )
    return element(
        "dl.totals",
        total(
            "Cost, at least" if is_lower_bound else "Cost",
            words.dollars(cost),
            f"{share:.0%} of it in turn {costliest['turn_number']}" if share and costliest else "",
        ),
        total("Active time", duration_in_words(session["active_ms"]) or "unknown", ", ".join(times)),
        total("Prompts", f"{session['prompts']:,}", ""),
        total("Model calls", f"{session['calls']:,}", ", ".join(map(_unbroken, work))),
    )


def _unbroken(text: str) -> str:
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def _legend(course: Course, drawing: Markup) -> Markup:
    kinds = {event.kind for event in course.events if event.kind == "commit" or not event.agent_id}
    names = {"band": "Turn, darker where it cost more"} | {it: name for it, name in _LEGEND.items() if it in kinds}
    names |= {"fold": "Pause of 10 minutes or more, folded"} if 'class="fold"' in drawing else {}
    return element("ul.legend", (element("li", element(f"i.swatch.{it}"), name) for it, name in names.items()))


def _stretches(stretches: list[Row], link: Link) -> Markup:
    def row(stretch: Row) -> Content:
        start, end = stretch["started_at"], stretch["ended_at"]
        lasted = duration_in_words((end - start).total_seconds() * 1000 if start and end > start else None)
        name = element("a", words.one_line(stretch["stretch"], 90), href=link(f"at-{stretch['position']}"))
        return _row(
            words.time_of(start),
            name,
            lasted,
            stretch["cost_usd"],
            (stretch["cost_usd"] or 0) / (stretches[0]["cost_usd"] or 1),
        )

    heading = element("h2", f"The costliest stretches of turn {stretches[0]['turn_number']}")
    return element("section.card", heading, _table(["From", "Stretch"], map(row, stretches)))


def _index(turns: list[Row], link: Link) -> Markup:
    costliest = max((turn["cost_usd"] or 0 for turn in turns), default=0) or 1

    def row(turn: Row) -> Content:
        title = turn["title"] or words.turn_name(turn)
        name = [element("a", title, href=link(words.turn_anchor(turn["turn_number"]))), " "]
        name += [element("em", "undone")] * bool(turn["is_undone"])
        lasted = duration_in_words(turn["working_ms"]) if turn["calls"] else ""
        cost = turn["cost_usd"] if turn["calls"] else 0
        return _row(str(turn["turn_number"]), name, lasted, cost, (cost or 0) / costliest)

    return _table(["Turn", "Prompt"], map(row, turns))


def _table(names: list[str], rows: Content) -> Markup:
    head = element("thead", element("tr", (element("th", name, scope="col") for name in (*names, "Time", "Cost"))))
    return element("table.index", head, element("tbody", rows))


def _row(key: str, name: Content, lasted: str, cost: float | None, share: float) -> Markup:
    amount = element("td.amount", words.dollars(cost) if cost != 0 else "", style=f"--share: {share:.0%}")
    return element("tr", element("td", key), element("td", name), element("td", lasted), amount)
