-- The cache figures of the calls in scope, totalled in each of the ways that the cache_by views show.
--
-- grain: total_by, model, day, project, session_id

with savings as (
    select
        * exclude (model),
        canonical_model as model,
        ts::date as day,
        cache_read_tokens * (input_rate - cache_read_rate)
        - cache_write_5m_tokens * (cache_write_5m_rate - input_rate)
        - cache_write_1h_tokens * (cache_write_1h_rate - input_rate) as saved_usd
    from _usage
    where _in_scope(source, project, session_id, ts)
)

select
    case
        when grouping(model) = 0 then 'model'
        when grouping(day) = 0 then 'day'
        when grouping(session_id) = 0 then 'session'
        else 'project'
    end as total_by,
    model,
    day,
    session_id,
    project,
    count(*) as calls,
    sum(savings.cache_read_tokens) / nullif(sum(context_tokens), 0) as hit_rate,
    sum(saved_usd) as saved_usd,
    sum(input_tokens)::bigint as input_tokens,
    sum(cache_read_tokens)::bigint as cache_read_tokens,
    sum(cache_write_tokens)::bigint as cache_write_tokens,
    count(*) - count(savings.saved_usd) as unpriced_calls
from savings
group by grouping sets ((model), (day), (project), (session_id, project))
