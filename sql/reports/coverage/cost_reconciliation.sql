-- Does ccetl's cost for a session agree with the client's own figures?
--
-- Only sessions with such a figure are here, each of them whole. The client also counts side calls that it does not
-- log, and a fork inherits its origin's cost-state, so its figure is often higher. It is lower where the client was
-- killed before it wrote one, or started again from zero. Captures hold only placeholders for the output.
--
-- main: session_id, cost_usd, difference_usd, cost_state_usd, runs_usd
-- grain: session_id
-- exports: session_id, project
-- columns: session_id
-- column cost_usd: ccetl's cost of its priced calls. Null if it has none.
-- column cost_state_usd: The total in its last cost-state record. Null if it has none.
-- column runs_usd: The sum over its result records, as in runs. Null if it has none.
-- column difference_usd: ccetl's cost less cost_state_usd, or else less runs_usd. Null if either is unknown.
-- columns: unpriced_calls
-- column lower_bound_calls: Calls whose cost is only a lower bound.
-- columns: project, title

select
    session_id,
    case when calls > 0 then sessions.cost_usd end as cost_usd,
    cost_state_usd,
    runs_usd,
    case when calls > 0 then sessions.cost_usd end - coalesce(cost_state_usd, runs_usd) as difference_usd,
    unpriced_calls,
    lower_bound_calls,
    project,
    title
from sessions
where coalesce(cost_state_usd, runs_usd) is not null
order by round(abs(difference_usd), 9) desc nulls last, session_id asc
