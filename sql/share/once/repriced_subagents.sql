-- Each subagent once for each pair of models, from the costliest copy, which saw most of its calls.

select *
from (
    select
        *,
        row_number() over (
            partition by thread_id, logged_model, model
            order by
                cost_usd desc,
                stored_at asc nulls first,
                source asc
        ) as copy_number
    from repriced_subagents_copies
) as copies
where copy_number = 1
