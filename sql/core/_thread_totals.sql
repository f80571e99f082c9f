-- The usage of each main thread and subagent.
--
-- grain: session_id, agent_id

select
    session_id,
    agent_id,
    count(*) as calls,
    sum(input_tokens)::bigint as input_tokens,
    sum(output_tokens)::bigint as output_tokens,
    sum(cache_read_tokens)::bigint as cache_read_tokens,
    sum(cache_write_tokens)::bigint as cache_write_tokens,
    sum(context_tokens + _usage.output_tokens)::bigint as total_tokens,
    sum(cost_usd) as cost_usd,
    count(*) filter (where _usage.cost_usd is null) as unpriced_calls,
    count(*) filter (where not output_is_final) as lower_bound_calls
from _usage
group by all
