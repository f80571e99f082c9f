-- How many tool round trips does a prompt take?
--
-- A round trip is a response on the main thread that calls one tool or several. Commands are left out. The view turns
-- has a row for each prompt.
--
-- main: min_round_trips, max_round_trips, prompts, share, cost_usd, tool_calls
-- grain: min_round_trips
-- column min_round_trips: Where the band starts: 0, 1, 2, 4, 8 and so on.
-- column max_round_trips: Where it ends.
-- column prompts: Prompts in the band.
-- column share (share): Their share of all prompts.
-- column tool_calls: Their tool calls, subagents' included.
-- column cost_usd: The cost of their priced calls, subagents' included.
-- columns: unpriced_calls, lower_bound_calls

select
    case when round_trips = 0 then 0 else 1::bigint << (len(bin(round_trips)) - 1) end as min_round_trips,
    greatest(2 * min_round_trips - 1, 0) as max_round_trips,
    count(*) as prompts,
    count(*) / sum(count(*)) over () as share,
    sum(tool_calls)::bigint as tool_calls,
    sum(cost_usd) as cost_usd,
    sum(unpriced_calls)::bigint as unpriced_calls,
    sum(lower_bound_calls)::bigint as lower_bound_calls
from turns
where kind = 'prompt'
group by min_round_trips
order by min_round_trips
