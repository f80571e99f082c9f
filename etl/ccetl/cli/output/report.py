"""`ccetl report` with a view or --by. A table ends with what a reader must know of its costs."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import islice
from typing import Any

from ccetl.answers.insight.survey import remarks_on_aliases
from ccetl.base.wording import counted
from ccetl.cli.output.cells import NO_GROUP, minute
from ccetl.cli.output.layout import hanging, screen_width
from ccetl.cli.output.page import Terminal
from ccetl.cli.output.rows import Format, Row, print_rows
from ccetl.cli.output.terminal import note, say
from ccetl.cli.output.totals import doubts_in_words, prices_in_words
from ccetl.model.query.database import Database
from ccetl.model.query.engine import streamed
from ccetl.model.query.report_query import Report

_TABLE_ROWS = 1000


def print_report(
    database: Database,
    report: Report,
    output: Format,
    sort: Sequence[str],
    columns: Sequence[str],
    path: str | None,
    limit: int | None,
) -> None:
    is_table = output is Format.TABLE
    doubts = [name for name in ("unpriced_calls", "lower_bound_calls") if name in report.units]
    extra = [] if not is_table else ["whole"] if report.cuts else doubts if "lower_bound_calls" in doubts else []
    query, zone = report.query(database, sort, columns, path, extra=extra), database.timezone
    most = limit or (_TABLE_ROWS if is_table else None)
    result = database.execute(f"{query} limit {most + 1}" if most else query)
    names, rows = [column[0] for column in result.description], streamed(result)
    if not is_table:
        print_rows(names, islice(rows, most), output, report.units)
    else:
        names, shown = names[: len(names) - len(extra)], list(islice(rows, most))
        table: list[Row] = [_with_groups_named(names, row, report) for row in shown]
        table += [_total(names, report, shown[0][-1])] if report.cuts and shown else []
        print_rows(names, table, output, report.units | {"month": "month"}, [] if columns else _main(report, sort))
        if report.cuts and shown:
            _say_below(_about(shown[0][-1], database, zone))
        elif bounded := sum(any(row[len(names) :]) for row in shown):
            why = "some calls have no price, or their output is counted in part"
            _say_below(f"The cost is a lower bound in {counted(bounded, 'row')}: {why}.")
        if "repository" in report.keys and len(shown) > 1:
            Terminal().remarks(remarks_on_aliases(database))
    if limit is None and next(rows, None):
        note(f"These are the first {most:,} rows. Give --limit, a filter, or --format csv for all.")


def _main(report: Report, sort: Sequence[str]) -> list[str]:
    """What the rows are sorted by is shown too, and comes right after the first."""
    main = list(report.main_columns)
    return [*main[:1], *(key.removeprefix("-").strip().lower() for key in sort), *main[1:]] if main else []


def _with_groups_named(names: Sequence[str], row: Row, report: Report) -> Row:
    return [
        NO_GROUP if value is None and name in report.keys else value for name, value in zip(names, row, strict=False)
    ]


def _total(names: Sequence[str], report: Report, whole: dict[str, Any]) -> Row:
    labels = iter(["Total"])
    return [next(labels, None) if name in report.cuts else whole[name] for name in names]


def _about(whole: dict[str, Any], database: Database, zone: str) -> str:
    ends = (database.scope.since or whole["first_day"], database.scope.until or whole["last_day"])
    period = " to ".join(_ends_in_words(ends, zone)) or "No dates"
    is_all = not (database.scope.since or database.scope.until)
    prices = prices_in_words(whole, are_exporters=database.has_exporters_prices)
    bound = f" The total is a lower bound: {doubts}." if (doubts := doubts_in_words(whole)) else ""
    return f"{f'All time, {period}' if is_all else period} ({zone}), at {prices}.{bound}"


def _ends_in_words(ends: Sequence[date | None], zone: str) -> Iterator[str]:
    from zoneinfo import ZoneInfo

    for end in filter(None, ends):
        if isinstance(end, datetime):
            yield minute(end.astimezone(ZoneInfo(zone)) if end.tzinfo else end)
        else:
            yield str(end)


def _say_below(text: str) -> None:
    say("\n" + hanging("", text, screen_width()))
