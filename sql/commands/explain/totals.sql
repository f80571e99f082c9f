select
    _totals(usage).calls as calls,
    count(distinct session_id) as sessions,
    sum(usage.cost_usd) as cost_usd,
    _totals(usage).unpriced_calls as unpriced_calls,
    coalesce(list_sort(list(distinct canonical_model) filter (where usage.cost_usd is null)), []) as unpriced_models,
    _totals(usage).lower_bound_calls as lower_bound_calls,
    coalesce(sum(usage.estimated_cost_usd - usage.cost_usd), 0) as unlogged_output_usd,
    count(*) filter (where client != 'claude-code') as other_client_calls,
    coalesce(sum(usage.cost_usd) filter (where client != 'claude-code'), 0) as other_client_usd,
    coalesce(bool_and(is_list_price), true) as is_list_price,
    (select count(*) from subagents where not is_logged) as unlogged_subagents
from usage
