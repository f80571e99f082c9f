-- Each result record once, with its own share of the client's running total.
--
-- grain: file_id, byte_offset

-- Copies are included here, since the result before this one may be credited to another file.
with totals as (
    select
        file_id,
        byte_offset,
        (detail ->> 'running_cost_usd')::double as running_cost_usd,
        lag(running_cost_usd) over (partition by thread_key order by byte_offset) as earlier_cost_usd
    from stored.notes
    where kind = 'run' and running_cost_usd is not null
),

results as (
    select
        notes.*,
        totals.running_cost_usd,
        totals.earlier_cost_usd,
        earlier.may_include_parent is true as may_include_parent,
        (notes.detail ->> 'input_tokens')::bigint - coalesce(earlier.input_tokens, 0) as input_tokens,
        (notes.detail ->> 'output_tokens')::bigint - coalesce(earlier.output_tokens, 0) as output_tokens,
        (notes.detail ->> 'cache_read_tokens')::bigint - coalesce(earlier.cache_read_tokens, 0) as cache_read_tokens,
        (notes.detail ->> 'cache_write_tokens')::bigint - coalesce(earlier.cache_write_tokens, 0) as cache_write_tokens
    from _notes as notes
    left join _running_totals as earlier on notes.file_id = earlier.file_id and notes.byte_offset = earlier.byte_offset
    left join totals on notes.file_id = totals.file_id and notes.byte_offset = totals.byte_offset
    where notes.kind = 'run'
)

select
    file_id,
    byte_offset,
    client,
    source,
    project,
    session_id,
    agent_id,
    thread_id,
    ts,
    session_position as position,
    detail ->> 'subtype' as subtype,
    (detail ->> 'is_error')::boolean as is_error,
    (detail ->> 'duration_ms')::bigint as duration_ms,
    (detail ->> 'num_turns')::bigint as num_turns,
    input_tokens,
    output_tokens,
    cache_read_tokens,
    cache_write_tokens,
    coalesce(
        (detail ->> 'own_cost_usd')::double,
        -- A total that fell has started again.
        running_cost_usd - case when earlier_cost_usd <= running_cost_usd then earlier_cost_usd else 0 end
    ) as cost_usd,
    running_cost_usd,
    may_include_parent,
    detail ->> 'result' as result
from results
