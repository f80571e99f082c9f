"""How the work went: tools, subagents, hours, and what the logs are made of."""

from itertools import groupby
from operator import itemgetter

from ccetl.dashboard.answers import Row
from ccetl.dashboard.figures import BLUE, GREY, ORANGE, PINK, RED, SKY, Card, Figure, Series, ranking
from ccetl.dashboard.wording import percent, text
from ccetl.plurals import counted

_DELIVERIES = {"delivered": BLUE, "misdelivered": PINK, "undelivered": RED, "unfinished": ORANGE, "unknown": GREY}
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
# The column behind each tab, and how a tooltip shows its value.
_MEASURES = {"Calls": ("calls", ","), "Prompts": ("prompts", ","), "Cost": ("cost_usd", "$,.2f")}


def tools(rows: list[Row]) -> Card:
    note = f"Calls, and the share that failed.{_cut_short(rows, 'all_tools', 'tools')}"
    card = Card("Tools", note, "tool_frequency", "No tool was called.")
    if rows:
        card.legend.extend([("failed", RED), ("denied", ORANGE), ("other calls", BLUE)])
        card.figures["Tools"] = ranking(
            [row["tool_name"] for row in rows],
            [
                Series("failed", RED, [row["errors"] for row in rows]),
                Series("denied", ORANGE, [row["denials"] for row in rows]),
                Series("other calls", BLUE, [row["calls"] - row["errors"] - row["denials"] for row in rows]),
            ],
            totals=[f"{row['calls']:,} · {_failures(row['error_rate'])}" for row in rows],
            tips=[
                f"{counted(row['calls'], 'call')}<br>{row['errors']:,} failed, {row['denials']:,} denied"
                for row in rows
            ],
        )
    return card


def _failures(error_rate: float | None) -> str:
    return "no result" if error_rate is None else f"{percent(error_rate)} failed"


def subagents(rows: list[Row]) -> Card:
    note = "By type, and by whether the report reached the thread that asked for it."
    card = Card("Subagents", note, "subagent_deliveries", "No subagent ran.")
    if rows:
        types = [list(group) for _, group in groupby(rows, itemgetter("place"))]
        counts = [{row["delivery"]: row["subagents"] for row in group} for group in types]
        card.legend.extend(_DELIVERIES.items())
        card.figures["Subagents"] = ranking(
            [group[0]["name"] for group in types],
            [Series(name, colour, [count.get(name, 0) for count in counts]) for name, colour in _DELIVERIES.items()],
            totals=[counted(sum(count.values()), "subagent") for count in counts],
            tips=["<br>".join(f"{number:,} {name}" for name, number in count.items()) for count in counts],
        )
    return card


def activity(rows: list[Row]) -> Card:
    figures = {tab: _week(rows, tab, *measure) for tab, measure in _MEASURES.items() if rows}
    return Card("Activity", "By hour and weekday.", "activity_by_hour", "No prompt or call has a time.", figures)


def _week(rows: list[Row], label: str, column: str, number_format: str) -> Figure:
    amounts = {(row["weekday_number"], row["hour"]): row[column] or 0 for row in rows}
    highest, is_money = max(amounts.values()) or 1, "$" in number_format
    key = {"thickness": 8, "outlinewidth": 0, "xpad": 4, "ypad": 0, "tickprefix": "$" if is_money else ""}
    cells = {
        "type": "heatmap",
        "y": _WEEKDAYS,
        "z": [[amounts.get((weekday, hour), 0) for hour in range(24)] for weekday in range(1, 8)],
        "zmin": 0,
        "zmax": highest,
        "xgap": 2,
        "ygap": 2,
        # See-through, so that it suits a light page and a dark one.
        "colorscale": [[0, "rgba(128,140,155,0.1)"], [1e-6, "rgba(0,114,178,0.16)"], [1, "rgba(0,114,178,1)"]],
        "colorbar": key | ({"dtick": 1} if highest < 6 and not is_money else {}),
        "hovertemplate": f"<b>%{{y}} %{{x}}:00</b><br>{label}: %{{z:{number_format}}}<extra></extra>",
    }
    layout = {
        "height": 320,
        "xaxis": {"title": {"text": "Hour of the day"}, "tickvals": list(range(0, 24, 3)), "showgrid": False},
        "yaxis": {"autorange": "reversed", "showgrid": False},
    }
    return {"data": [cells], "layout": layout}


def record_types(rows: list[Row]) -> Card:
    note = f"Each type's share of all records.{_cut_short(rows, 'all_types', 'types')}"
    card = Card("Record types", note, "coverage_types", "There are no records.")
    if rows:
        card.figures["Types"] = ranking(
            [row["name"] for row in rows],
            [Series("Records", SKY, [row["records"] for row in rows])],
            totals=[percent(row["share"]) for row in rows],
            tips=[counted(row["records"], "record") for row in rows],
        )
    return card


def novelties(rows: list[Row]) -> Card:
    entries = []
    for version, group in groupby(rows, itemgetter("version")):
        added = list(group)
        names = [f'<code class="new-{row["what"]}">{text(row["name"], 40)}</code>' for row in added]
        if hidden := added[0]["additions"] - len(added):
            names.append(f"<span>and {hidden:,} more</span>")
        entries.append(f"<dt>{text(version, 16)}</dt><dd>{' '.join(names)}</dd>")
    return Card(
        "New in recent client versions",
        'Each <code class="new-type">record type</code> and <code class="new-key">key</code>, where it first appears.',
        "version_changes",
        "No version added a type or a key.",
        markup=f'<dl class="versions">{"".join(entries)}</dl>' if entries else "",
    )


def _cut_short(rows: list[Row], total: str, things: str) -> str:
    return f" The top {len(rows)} of {rows[0][total]:,} {things}." if rows and rows[0][total] > len(rows) else ""
