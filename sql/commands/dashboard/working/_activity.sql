-- Calls and prompts, as finely as any chart parts them, so that they are read and priced once.

with calls as (
    select
        date_trunc('hour', ts::timestamp) as local_hour,
        repository,
        project,
        source,
        client,
        session_id,
        canonical_model as model,
        least(context_tokens // 50000 * 50000, 400000) as context_floor,
        unnest(_totals(usage)),
        sum(columns(['estimated_cost_usd', 'cache_saved_usd'])),
        count(*) filter (where not is_list_price) as own_price_calls
    from usage
    group by local_hour, repository, project, source, client, session_id, canonical_model, context_floor
),

activity as (
    select * from calls
    union all by name
    select
        date_trunc('hour', ts::timestamp) as local_hour,
        repository,
        session_id,
        count(*) as prompts
    from messages
    where kind = 'prompt'
    group by all
)

select
    *,
    local_hour::date as day
from activity
