select
    _totals(usage).calls as calls,
    count(distinct usage.session_id) as sessions,
    sum(usage.cost_usd) as cost_usd,
    _totals(usage).unpriced_calls as unpriced_calls,
    coalesce(list_sort(list(distinct usage.canonical_model) filter (where usage.cost_usd is null)), [])
        as unpriced_models,
    _totals(usage).lower_bound_calls as lower_bound_calls,
    coalesce(sum(usage.estimated_cost_usd - usage.cost_usd), 0) as unlogged_output_usd,
    -- The other clients are those that the advice does not cover. Exports can name one that this ccetl does not know.
    count(*) filter (where clients.has_advice is not true) as other_client_calls,
    coalesce(sum(usage.cost_usd) filter (where clients.has_advice is not true), 0) as other_client_usd,
    coalesce(list_sort(
        list(distinct coalesce(clients.title, usage.client)) filter (where clients.has_advice is not true)
    ), []) as other_clients,
    count(*) filter (where clients.has_cache_rules is not true) as calls_without_cache_rules,
    coalesce(list_sort(
        list(distinct coalesce(clients.title, usage.client)) filter (where clients.has_cache_rules is not true)
    ), []) as clients_without_cache_rules,
    coalesce(bool_and(usage.is_list_price), true) as is_list_price,
    (select count(*) from subagents where not subagents.is_logged) as unlogged_subagents
from usage
left join clients on usage.client = clients.client
