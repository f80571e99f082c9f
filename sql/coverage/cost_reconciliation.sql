-- Does ccetl's cost for a session agree with the client's own figures?
--
-- Only sessions with such a figure are here, each of them whole. The client also counts side calls that it does not
-- log, and a fork inherits its origin's cost-state, so its figure is often higher. It is lower where the client was
-- killed before it wrote one, or started again from zero. Captures hold only placeholders for the output.
--
-- grain: session_id
-- column session_id: The session.
-- column cost_usd: ccetl's cost of its priced calls, at list price. Null if it has none.
-- column cost_state_usd: The total in its last cost-state record. Null if it has none.
-- column runs_usd: The sum over its result records, as in runs. Null if it has none, or a date filter cuts them.
-- column difference_usd: ccetl's cost less cost_state_usd, or else less runs_usd. Null if either is unknown.
-- column unpriced_calls: Calls whose cost is unknown.
-- column lower_bound_calls: Calls whose cost is only a lower bound.
-- column project: The directory that the session started in.

with sessions_in_scope as (
    select
        session_id,
        project
    from _threads
    group by all
    having bool_or(_span_in_scope(source, project, session_id, first_ts, last_ts))
),

figures as (
    select
        session_id,
        sum(cost_usd) as cost_usd,
        count(*) - count(_usage.cost_usd) as unpriced_calls,
        count(*) filter (where not output_is_final) as lower_bound_calls
    from _usage
    group by session_id
),

client_notes as (
    select
        session_id,
        arg_max((detail ->> 'cost_usd')::double, position) filter (where kind = 'cost_state') as cost_state_usd,
        count(*) filter (where kind = 'run') as results
    from _notes
    where kind in ('cost_state', 'run')
    group by session_id
),

run_totals as (
    select
        session_id,
        sum(cost_usd) as cost_usd,
        count(*) as results
    from runs
    group by session_id
)

select
    wanted.session_id,
    figures.cost_usd,
    client_notes.cost_state_usd,
    run_totals.cost_usd as runs_usd,
    figures.cost_usd - coalesce(client_notes.cost_state_usd, run_totals.cost_usd) as difference_usd,
    coalesce(figures.unpriced_calls, 0) as unpriced_calls,
    coalesce(figures.lower_bound_calls, 0) as lower_bound_calls,
    wanted.project
from sessions_in_scope as wanted
left join figures on wanted.session_id = figures.session_id
left join client_notes on wanted.session_id = client_notes.session_id
left join run_totals on wanted.session_id = run_totals.session_id and client_notes.results = run_totals.results
where coalesce(client_notes.cost_state_usd, run_totals.cost_usd) is not null
order by round(abs(difference_usd), 9) desc nulls last, wanted.session_id asc
