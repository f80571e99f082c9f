"""The query behind a report: a view or a cut of the totals, with its rows sorted and its columns picked by name."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from ccetl.base.errors import UsageError
from ccetl.base.sql_files import sql_text
from ccetl.model.query.database import Database
from ccetl.model.query.filters import project_named, require_utf8
from ccetl.model.query.hints import columns_meant
from ccetl.model.query.library import Views, public_view, shipped_views
from ccetl.model.query.quoting import identifier, literal
from ccetl.model.query.spending import asks_only_spending

_PERIODS = {
    "hour": "ts - to_microseconds(epoch_us(ts::timestamp) % 3600000000)",  # An hour that a clock repeats stays two.
    "day": "ts::date",
    "week": "date_trunc('week', ts::date)::date",
    "month": "date_trunc('month', ts::date)::date",
}


@dataclass(frozen=True)
class Report:
    name: str
    source: str  # A from clause.
    units: dict[str, str]
    only_spending: bool
    order: Sequence[str] = ()
    cuts: Sequence[str] = ()  # What the totals are cut by. Empty for a view.
    keys: Sequence[str] = ()  # The columns that tell its rows apart.
    main_columns: Sequence[str] = ()  # What a table shows, the most important first. Empty for all.

    def query(
        self,
        database: Database,
        sort: Sequence[str] = (),
        columns: Sequence[str] = (),
        path: str | None = None,
        *,
        extra: Sequence[str] = (),
    ) -> str:
        """A name in `sort` that starts with a dash descends. Nulls come last, and ties keep the report's own order.

        The columns in `extra` are there, last, whichever others are picked.
        """
        source, known = self.source, dict[str, str]()
        columns = () if [name.lower() for name in columns] == ["all"] else columns
        if sort or columns or path is not None:
            known = {column[0].lower(): column[0] for column in database.execute(f"{source} limit 0").description}

        def column_named(typed: str) -> str:
            if found := known.get(typed.strip().lower()):
                return identifier(found)
            where = "" if self.cuts else f"`ccetl views {self.name}` lists its columns."
            raise UsageError(f"{self.name} has no column '{typed}'. {_did_you_mean(typed, known)}{where}")

        if path is not None:
            require_utf8(path)
            end = "/" + project_named(path).replace("\\", "/").removeprefix("/")
            spelt = f"'/' || replace({column_named('path')}, '\\', '/')"
            on_windows = f"regexp_matches({spelt}, '^/(?:.:|//)') and ends_with(lower({spelt}), lower({literal(end)}))"
            source += f" where ends_with({spelt}, {literal(end)}) or ({on_windows})"
        keys = [
            f"{column_named(key.removeprefix('-'))} {'desc' if key[:1] == '-' else 'asc'} nulls last" for key in sort
        ]
        keys += self.order or (["row_number() over ()"] if keys else [])
        picked = ", ".join(map(column_named, columns)) or ("* exclude (whole)" if self.cuts else "*")
        return f"select {', '.join([picked, *extra])} {source}" + (f" order by {', '.join(keys)}" if keys else "")


def report_of(views: Views, name: str | None, by: str | Iterable[str] = ()) -> Report:
    typed = [cut.strip() for cuts in ([by] if isinstance(by, str) else by) for cut in cuts.split(",") if cut.strip()]
    if name is None and not typed:
        raise UsageError("Name a view, or what to cut the totals by.")
    view = shipped_views()["usage"] if name is None else public_view(views, name)
    if typed and view.path != shipped_views()["usage"].path:
        raise UsageError(f"--by cuts the totals of all calls, so it takes no view. Leave out {view.name}, or --by.")
    if typed:
        return _totals_by(typed)
    only_spending, source = not view.is_own and asks_only_spending(view.sql), f"from {identifier(view.name)}"
    keys, main = view.named_in("grain"), view.named_in("main")
    return Report(view.name, source, view.units, only_spending, keys=keys, main_columns=main)


def _totals_by(typed: list[str]) -> Report:
    usage, totals = shipped_views()["usage"], shipped_views()["daily_usage"]
    names = list(dict.fromkeys(name.lower().replace("-", "_") for name in typed))
    known = [*_PERIODS, *usage.columns]
    if unknown := [name for name in names if name not in known]:
        advice = "It takes hour, day, week, month, and the columns that `ccetl views usage` lists."
        raise UsageError(f"--by cannot cut by '{unknown[0]}'. {_did_you_mean(unknown[0], known)}{advice}")
    # A call's own figure must not have the name of its total.
    cuts = {f"call_{name}" if name in totals.columns and name not in _PERIODS else name: name for name in names}
    keys = ", ".join(f"{_PERIODS.get(name, f'usage.{name}')} as {identifier(cut)}" for cut, name in cuts.items())
    facts = "min(ts) as first_ts, max(ts) as last_ts, count(*) filter (where not is_list_price) as own_price_calls"
    places = ", ".join(str(place) for place, _ in enumerate(cuts, 1))
    rows = f"select {keys}, {facts}, unnest(_totals(usage)) from usage group by {places}"
    times = [cut for cut in cuts if cut in (*_PERIODS, "ts")]
    order = [*times, "cost_usd desc", *(identifier(cut) for cut in cuts if cut not in times)]
    return Report(
        "The report",
        f"from (with cuts as ({rows}) {sql_text('commands/report/whole')})",
        totals.units | {cut: usage.units[name] for cut, name in cuts.items() if name in usage.units},
        asks_only_spending(rows),
        [f"{key} nulls last" for key in order],
        cuts=list(cuts),
        keys=list(cuts),
        main_columns=[*cuts, *totals.named_in("main")[1:]],
    )


def _did_you_mean(typed: str, known: Collection[str]) -> str:
    near = columns_meant(typed, known) or get_close_matches(typed.lower(), known, n=1, cutoff=0.4)
    return f"Did you mean {' or '.join(near)}? " if near else ""
