-- Each tool call with what came of it.
--
-- grain: tool_key

with results as (
    select
        tool_key,
        file_id,
        byte_offset,
        ts,
        outcome,
        result_chars,
        position,
        -- Grouping hides the table's rank by width, so that this narrow side is the one that is hashed.
        count(*) as results
    from _tool_results
    group by all
)

select
    uses.*,
    coalesce(results.outcome, 'no_result') as outcome,
    case when results.ts >= uses.ts then epoch_ms(results.ts) - epoch_ms(uses.ts) end as duration_ms,
    results.result_chars,
    results.file_id as result_file_id,
    results.byte_offset as result_byte_offset,
    results.position as result_position
from _tool_uses as uses
left join results on uses.tool_key = results.tool_key
