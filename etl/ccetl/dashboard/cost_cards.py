"""Where the money went: time, projects, the cache and long contexts."""

from itertools import groupby
from operator import itemgetter

from ccetl.dashboard.answers import Row
from ccetl.dashboard.figures import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALETTE,
    Card,
    Figure,
    Series,
    amount_axis,
    bar_width,
    ranking,
    time_axis,
)
from ccetl.dashboard.wording import dollars, rounded, text
from ccetl.plurals import counted

# How many days each has, and how a tooltip names one.
_PERIODS = {"day": (1, "%a %-d %b %Y"), "week": (7, "Week of %-d %b %Y"), "month": (30, "%B %Y")}
_READABLE_BARS = 130
_day = itemgetter("first_day")


def spending(rows: list[Row]) -> Card:
    by_period = {period: [row for row in rows if row["period"] == period] for period in _PERIODS}
    figures = {f"By {period}": _stacked_cost(part, *_PERIODS[period]) for period, part in by_period.items() if part}
    days = [row["first_day"] for row in by_period["day"]]
    span = (max(days) - min(days)).days if days else 0
    period = next((period for period, (step, _) in _PERIODS.items() if span <= step * _READABLE_BARS), "month")
    return Card(
        "Cost over time",
        "At list price, stacked by model.",
        "daily_usage_by_model",
        "No call has both a time and a price.",
        figures,
        first_tab=f"By {period}",
        legend=list(dict.fromkeys((text(row["name"], 32), PALETTE[row["place"] - 1]) for row in rows)),
        is_wide=True,
    )


def _stacked_cost(rows: list[Row], step_days: int, date_format: str) -> Figure:
    models = [list(group) for _, group in groupby(rows, itemgetter("place"))]
    bars = [
        {
            "type": "bar",
            "name": text(model[0]["name"], 32),
            "x": [row["first_day"] for row in model],
            "y": [row["cost_usd"] for row in model],
            "width": bar_width(step_days),
            "marker": {"color": PALETTE[model[0]["place"] - 1]},
            "hovertemplate": "%{y:$,.2f}",
        }
        for model in models
    ]
    highest = max(sum(row["cost_usd"] for row in stack) for _, stack in groupby(sorted(rows, key=_day), _day))
    layout = {
        "height": 320,
        "hovermode": "x unified",
        "xaxis": time_axis(list(map(_day, rows)), step_days) | {"hoverformat": date_format},
        "yaxis": amount_axis("Cost (USD)", highest),
    }
    return {"data": bars, "layout": layout}


def projects(rows: list[Row]) -> Card:
    card = Card(
        "Cost by project", "By the folder that a session started in.", "cost_by_project", "No call has a price."
    )
    if rows:
        costs = [row["cost_usd"] for row in rows]
        card.figures["Cost"] = ranking(
            [row["name"] for row in rows],
            [Series("Cost", [GREY if row["is_rest"] else BLUE for row in rows], costs)],
            totals=list(map(dollars, costs)),
            tips=[f"{dollars(row['cost_usd'])} in {counted(row['sessions'], 'session')}" for row in rows],
        )
    return card


def hit_rate(rows: list[Row]) -> Card:
    note = "The share of each day's prompt tokens that came from the cache."
    if rows and (saved := rows[0]["total_saved_usd"]):
        note += f" In all, caching {'saved' if saved > 0 else 'added'} {dollars(abs(saved))}."
    card = Card("Cache hit rate", note, "cache_by_day", "No call has both a time and a prompt size.")
    if rows:
        days = [row["day"] for row in rows]
        is_crowded = len(rows) > 60
        line = {
            "type": "scatter",
            "mode": "markers" if is_crowded else "lines+markers",
            "x": days,
            "y": [row["hit_rate"] for row in rows],
            "line": {"color": GREEN},
            "marker": {"color": GREEN, "size": 5 if is_crowded else 6},
            "cliponaxis": False,
            "hovertemplate": "<b>%{x|%a %-d %b %Y}</b><br>%{y:.1%} from the cache<extra></extra>",
        }
        share = {"title": {"text": "Share of prompt tokens"}, "range": [0, 1.02], "tickformat": ".0%"}
        card.figures["Hit rate"] = {"data": [line], "layout": {"height": 270, "xaxis": time_axis(days), "yaxis": share}}
    return card


def misses(rows: list[Row]) -> Card:
    note = "The extra cost of writing tokens that could have been read, by cause."
    card = Card("What cache misses cost", note, "cache_miss_causes", "No call missed the cache.")
    if rows:
        card.figures["Misses"] = ranking(
            [row["cause"].replace("_", " ") for row in rows],
            [Series("Extra cost", ORANGE, [row["extra_cost_usd"] or 0 for row in rows])],
            totals=[dollars(row["extra_cost_usd"]) for row in rows],
            tips=[
                f"{counted(row['misses'], 'miss', 'misses')}, {rounded(row['rewritten_tokens'])} tokens written again"
                for row in rows
            ],
        )
    return card


def context(rows: list[Row]) -> Card:
    note = "The size of each prompt in the main thread of the costliest sessions. ◆ marks a compaction."
    card = Card("Context growth", note, "context_by_call", "No main thread has a call to draw.", is_wide=True)
    if rows:
        sessions = [list(calls) for _, calls in groupby(rows, itemgetter("session_id"))]
        lines = [_context_line(calls, colour) for calls, colour in zip(sessions, PALETTE, strict=False)]
        card.legend.extend((line["name"], line["line"]["color"]) for line in lines)
        layout = {
            "height": 340,
            "xaxis": amount_axis("Model call", max(row["call_number"] for row in rows))
            | {"showgrid": False, "tickformat": ",d"},
            "yaxis": amount_axis("Context (tokens)", max(row["context_tokens"] for row in rows)),
        }
        card.figures["Context"] = {"data": lines, "layout": layout}
    return card


def _context_line(calls: list[Row], colour: str) -> Figure:
    session, dot = calls[0], 7 if len(calls) < 10 else 0
    short_id = text(session["session_id"] and session["session_id"][:8])
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": f"{text(session['project'], 24)} {short_id}, {dollars(session['cost_usd'])}",
        "x": [call["call_number"] for call in calls],
        "y": [call["context_tokens"] for call in calls],
        "line": {"color": colour, "width": 1.75},
        "marker": {
            "symbol": ["diamond" if call["is_after_compaction"] else "circle" for call in calls],
            "size": [10 if call["is_after_compaction"] else dot for call in calls],
            "opacity": 1,
            "line": {"width": 0},
        },
        "hovertext": [", after a compaction" if call["is_after_compaction"] else "" for call in calls],
        "hovertemplate": "<b>%{fullData.name}</b><br>Call %{x:,}: %{y:,} tokens%{hovertext}<extra></extra>",
    }
