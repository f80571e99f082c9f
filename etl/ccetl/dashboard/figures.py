"""The shapes of chart, as Plotly figures. Plain dicts spare the seconds that Plotly's classes spend on validation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from ccetl.dashboard.wording import text

Figure = dict[str, Any]

# Okabe and Ito's palette, whose colours stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, PINK, SKY, RED = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"
GREY = "#9aa3ad"
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY)

_DAY_MS = 86_400_000


@dataclass(frozen=True)
class Card:
    """One answer on the page. Several figures become tabs. With no figure and no markup, it says `if_empty`."""

    title: str
    note: str
    view: str
    if_empty: str
    figures: dict[str, Figure] = field(default_factory=dict)
    first_tab: str | None = None
    legend: list[tuple[str, str]] = field(default_factory=list)  # Markup, and its colour.
    markup: str = ""
    is_wide: bool = False


@dataclass(frozen=True)
class Series:
    name: str
    colour: str | Sequence[str]
    values: Sequence[float]


def ranking(
    names: Sequence[str | None], stack: Sequence[Series], *, totals: Sequence[str], tips: Sequence[str]
) -> Figure:
    """A bar for each name, under the name and its total in words. So even a phone has room for all three."""
    places = list(range(len(names)))  # Two names can look the same.
    rows, row_px = max(len(names), 2), 36 if len(names) > 6 else 50
    tooltips = [f"<b>{text(name)}</b><br>{tip}" for name, tip in zip(names, tips, strict=True)]
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": series.name,
            "x": series.values,
            "y": places,
            "width": 12 / row_px,
            "marker": {"color": series.colour},
            "hovertext": tooltips,
            "hoverinfo": "text",
        }
        for series in stack
    ]
    labels = [
        {"text": words, "x": x, "xanchor": side, "y": place, "hovertext": tooltips[place]}
        for place in places
        for words, x, side in ((text(names[place], 26), 0, "left"), (totals[place], 1, "right"))
    ]
    longest = max(map(sum, zip(*(series.values for series in stack), strict=True)))
    layout = {
        "height": row_px * rows,
        "margin": {"t": 0, "r": 0, "b": 0, "l": 0},
        "xaxis": {"visible": False, "range": [0, longest or 1]},
        "yaxis": {"visible": False, "range": [rows - 0.7, -0.7]},
        "annotations": labels,
    }
    return {"data": bars, "layout": layout}


def amount_axis(unit: str, largest: float) -> dict[str, Any]:
    """Starts at zero. It is in dollars if the unit says so, and otherwise counts whole things."""
    axis = {"title": {"text": unit}, "range": [0, largest * 1.04 or 1], "tickangle": 0}
    if "USD" in unit:
        return axis | {"tickprefix": "$", "tickformat": ",.0f" if largest >= 6 else ".2f" if largest >= 0.1 else "~r"}
    return axis | {"tickformat": "~s"} | ({"dtick": 1} if largest < 6 else {})


def time_axis(days: Sequence[date], step_days: int = 1) -> dict[str, Any]:
    """Leaves room for seven steps, so that a lone bar does not fill the chart and no tick falls within a day."""
    first, last = min(days), max(days)
    room = timedelta(days=max(step_days, (7 * step_days - (last - first).days + 1) // 2))
    return {
        "type": "date",
        "range": [first - room, last + room],
        "showgrid": False,
        "tickangle": 0,
        "tickformatstops": [
            {"dtickrange": [None, 27 * _DAY_MS], "value": "%-d %b\n%Y"},
            {"dtickrange": [27 * _DAY_MS, None], "value": "%b\n%Y"},
        ],
    }


def bar_width(step_days: int) -> float:
    return 0.82 * step_days * _DAY_MS
