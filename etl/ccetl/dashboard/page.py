"""Puts the cards, the chart library and the page's own script and style into one HTML file."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from string import Template

import orjson

from ccetl.dashboard import cost_cards, headlines, work_cards
from ccetl.dashboard.answers import Row, answers_from
from ccetl.dashboard.figures import Card
from ccetl.dashboard.wording import day_in_words
from ccetl.errors import CcetlError
from ccetl.query.database import Database
from ccetl.query.scope import Scope

# In the page's order, each under the name of its query.
_CARDS = {
    "spending": cost_cards.spending,
    "projects": cost_cards.projects,
    "activity": work_cards.activity,
    "cache": cost_cards.hit_rate,
    "misses": cost_cards.misses,
    "context": cost_cards.context,
    "tools": work_cards.tools,
    "record_types": work_cards.record_types,
    "subagents": work_cards.subagents,
    "novelties": work_cards.novelties,
}


def render_page(database: Database, scope: Scope) -> str:
    scripts = {"library": _chart_library(), "script": _asset("page.js")}
    answers = answers_from(database)
    (summary,) = answers["summary"]
    has_records = summary["sessions"] or answers["record_types"]
    cards = {name: make_card(answers[name]) for name, make_card in _CARDS.items() if has_records}
    figures = orjson.dumps({name: card.figures for name, card in cards.items() if card.figures}).decode()
    return Template(_asset("page.html")).substitute(
        scripts,
        script_hashes=" ".join(map(_content_hash, scripts.values())),
        style=_asset("page.css"),
        subtitle=headlines.subtitle(summary, scope),
        body=_body(summary, cards) if cards else _nothing_to_show(scope),
        today=day_in_words(summary["today"]),
        figures=figures.replace("<", "\\u003c"),  # So that nothing in it can end its script element.
    )


def _body(summary: Row, cards: dict[str, Card]) -> str:
    sections = "\n".join(_section(name, card) for name, card in cards.items())
    return f'{headlines.totals(summary)}\n<div class="cards">\n{sections}\n</div>'


def _section(name: str, card: Card) -> str:
    first_tab = card.first_tab or next(iter(card.figures), None)
    tabs = "".join(f'<button aria-pressed="{str(tab == first_tab).lower()}">{tab}</button>' for tab in card.figures)
    chart = f'<div class="chart" role="img" aria-label="Chart: {card.title}"></div>' if card.figures else ""
    return Template(_asset("card.html")).substitute(
        vars(card),
        name=name,
        width="wide" if card.is_wide else "half",
        tabs=tabs,
        legend="".join(f'<li style="--colour: {colour}">{label}</li>' for label, colour in card.legend),
        content=chart or card.markup or f'<p class="empty">{card.if_empty}</p>',
    )


def _nothing_to_show(scope: Scope) -> str:
    if scope == Scope():
        return '<p class="empty card">The warehouse is empty. Load your logs with <code>ccetl sync</code>.</p>'
    return '<p class="empty card">Nothing matches these filters.</p>'


def _chart_library() -> str:
    try:
        from plotly.offline import get_plotlyjs
    except ImportError as error:
        advice = "Install ccetl with its `dashboard` extra, or run `pip install plotly` in ccetl's environment."
        raise CcetlError(f"The dashboard needs Plotly. {advice}") from error
    return str(get_plotlyjs())


def _asset(name: str) -> str:
    return (Path(__file__).with_name("assets") / name).read_text(encoding="utf-8")


def _content_hash(script: str) -> str:
    """The page's security policy lets only scripts with these hashes run."""
    return f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'"
