-- The figures of usage_summary, and the part of them that has no date.

select
    place,
    period,
    min(day) as first_day,
    max(day) as last_day,
    count(distinct session_id) as sessions,
    coalesce(sum(columns([
        'prompts', 'calls', 'unpriced_calls', 'lower_bound_calls', 'own_price_calls',
        'input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens'
    ])), 0)::bigint,
    _hit_rate(chosen) as hit_rate,
    case when count(calls) = 0 then 0 else round(sum(cost_usd), 6) end as cost_usd,
    round(sum(estimated_cost_usd), 6) as estimated_cost_usd,
    round(sum(cache_saved_usd), 6) as saved_usd,
    coalesce(sum(calls) filter (where day is null), 0)::bigint as undated_calls,
    round(sum(cost_usd) filter (where day is null), 6) as undated_cost_usd
from _by_choice('_activity') as chosen
group by place, period
