"""Where the money went, in a period or in one session."""

from dataclasses import dataclass, field

from ccetl.answers.insight.change import Change, change_between
from ccetl.answers.insight.periods import Period
from ccetl.answers.insight.survey import (
    Row,
    calendar_of,
    drivers_in,
    query,
    remarks_on,
    remarks_on_aliases,
    remarks_on_older_logs,
    rows_or_left_out,
    totals_in,
)
from ccetl.answers.recall.course import Course
from ccetl.base.errors import NotExportedError
from ccetl.base.wording import counted
from ccetl.model.query.database import Opener
from ccetl.model.query.filters import Filters
from ccetl.model.query.ids import complete

_SPENDING = {
    "token_kind": "from cost_by_token_kind",
    "context_size": "from cost_by_context_size",
    "model": "select model, calls, cost_usd from cost_by_model",
    "repository": "select repository, calls, cost_usd from cost_by_repository",
    "agent_type": "select agent_type, calls, cost_usd from cost_by_agent_type",
    "effort": "from cost_by_effort",
    "skill": "from cost_by_skill",
    "mcp_server": "from cost_by_mcp_server",
    "outcome": "select outcome, commits, calls, cost_usd from cost_by_outcome",
}
_SESSIONS = "select session_id, title, project, first_ts, calls, cost_usd from cost_by_session limit 5"
_COMMITS = "select sha, subject, calls, cost_usd from commits order by cost_usd desc nulls last, ts, commit_id limit 5"
_FIRST_CALL = "select kind, items, estimated_tokens, share from first_call_contents"
_LOADED = "select kind, name, uses, estimated_tokens, estimated_cost_usd from context_sources"


@dataclass
class Explanation:
    """What `ccetl explain --format json` prints. Each list holds the rows of the view that the manual names."""

    period: Period
    totals: Row
    cost_by: dict[str, list[Row]] = field(default_factory=dict)
    sessions: list[Row] = field(default_factory=list)
    period_before: Period | None = None
    change: Change | None = None
    session_id: str | None = None  # With it come the lists below.
    time: list[Row] = field(default_factory=list)
    turns: list[Row] = field(default_factory=list)
    stretches: list[Row] = field(default_factory=list)  # Of a long turn that dominates the session.
    commits: list[Row] = field(default_factory=list)
    context: list[Row] = field(default_factory=list)
    loaded: list[Row] = field(default_factory=list)
    cache_misses: list[Row] = field(default_factory=list)
    first_call: list[Row] = field(default_factory=list)
    changed_requests: list[Row] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def explain(opened: Opener, filters: Filters, *, is_shared: bool = False) -> Explanation:
    """With a session among the filters, the period is by default all of it."""
    session_id = None
    if (start := filters.get("session")) is not None:
        with opened({"timezone": filters.get("timezone")}) as everything:
            ids = [row["session_id"] for row in everything.rows("select session_id from sessions")]
        session_id = complete(start, ids, "session", "`ccetl report sessions` lists them.")
        filters = {**filters, "session": session_id}
    calendar = calendar_of(opened, filters)
    period = calendar.asked if session_id else calendar.period
    left_out: list[str] = []
    with opened(period.within(filters)) as database:
        if is_shared:  # A title can quote a key.
            from ccetl.archive.secrets.hiding import hide_secrets

            hide_secrets(database, session_id)

        def rows(subject: str, sql: str) -> list[Row]:
            return rows_or_left_out(database, sql, subject.replace("_", " "), left_out)

        totals = totals_in(database)
        found = Explanation(period, totals, session_id=session_id)
        if totals["calls"]:
            found.cost_by = {name: rows(f"cost by {name}", sql) for name, sql in _SPENDING.items()}
            found.sessions = rows("sessions", _SESSIONS)
            if database.exports and any(row["skill"] for row in found.cost_by["skill"]):
                found.remarks.append("Exports without text give each skill a stand-in for its name.")
        if totals["calls"] and session_id:
            found.time = rows("where the time went", "from time_by_activity")
            found.turns = rows("turns", query("turns"))
            found.context = rows("what filled the context", "from context_by_origin")
            found.loaded = rows("what was loaded", _LOADED)
            found.cache_misses = rows("cache misses", "from cache_miss_causes")
            found.first_call = rows("what the first call was made of", _FIRST_CALL)
            if not database.exports:
                found.stretches = Course.of(database, session_id).stretches()
                found.commits = database.rows(_COMMITS)
                found.changed_requests = database.rows(query("changed_requests"))
                found.remarks += remarks_on_older_logs(database)
        elif totals["calls"]:
            found.remarks += remarks_on_aliases(database)
            found.period_before = calendar.before(period)
            try:
                earlier = drivers_in(opened, filters, found.period_before)
                _compare(found, earlier, database.rows("from daily_cost_drivers"))
            except NotExportedError:
                left_out.append("the change against the period before")
    found.remarks = [*remarks_on(totals, left_out), *found.remarks, *calendar.remarks(period)]
    if found.change and found.period_before and found.period_before.starts_before(calendar.days[0]):
        found.remarks.append(f"The first call is from {calendar.days[0]}, so the period before may be incomplete.")
    if calls := totals["calls_without_cache_rules"]:
        clients = " and ".join(totals["clients_without_cache_rules"])
        found.remarks.append(f"Cache misses are not known for the {counted(calls, 'call')} of {clients}.")
    return found


def _compare(found: Explanation, earlier: list[Row], later: list[Row]) -> None:
    found.change = change_between(earlier, later)
    if found.change is None and found.totals["cost_usd"] is not None:
        found.remarks.append("There are no priced calls in a period before, to compare with.")
    if unpriced := sum(day["unpriced_calls"] for day in earlier):
        found.remarks.append(f"The period before had {counted(unpriced, 'call')} with no price.")
