-- Each tool call with what came of it, and the first model call that had its result in the prompt.
--
-- grain: tool_call_id

with stops as (
    select
        thread_id,
        position,
        call_id
    from _calls
    where call_type = 'response'
    union all by name
    -- A result that is compacted before the next call is carried by none.
    select
        thread_id,
        position
    from _notes
    where kind = 'compaction'
),

next_calls as (
    select
        results.tool_key,
        stops.call_id
    from _tool_results as results
    asof inner join stops on results.thread_id = stops.thread_id and results.position < stops.position
)

select
    uses.* exclude (
        thread_key, call_key, tool_key, step_offset, position, tool_use_id, session_id, agent_id, thread_id
    ),
    threads.client,
    threads.source,
    threads.project,
    threads.session_id,
    threads.agent_id,
    threads.thread_id,
    threads.place + uses.byte_offset as position,
    turns.turn_id,
    turns.agent_type,
    coalesce(results.outcome, 'no_result') as outcome,
    results.denied_by,
    case when results.ts >= uses.ts then epoch_ms(results.ts) - epoch_ms(uses.ts) end as elapsed_ms,
    -- Reading, editing or searching files never takes two minutes, so such a call was waiting for its permission.
    coalesce(
        results.run_ms is null
        and uses.tool_kind in ('read', 'edit', 'search')
        and results.outcome in ('ok', 'error')
        and coalesce(results.was_person_asked, elapsed_ms >= 120000)
        and elapsed_ms is not null,
        false
    ) as is_wait_estimated,
    case when not is_wait_estimated then coalesce(results.run_ms, elapsed_ms) end as duration_ms,
    case
        when is_wait_estimated then elapsed_ms
        when results.run_ts is not null then epoch_ms(greatest(results.run_ts, uses.ts)) - epoch_ms(uses.ts)
    end as wait_ms,
    results.was_person_asked,
    results.result_chars,
    case when uses.tool_kind = 'shell' then errors.shell_line else errors.first_line end as error,
    next_calls.call_id as next_call_id
from _tool_uses as uses
inner join _threads as threads on uses.thread_key = threads.thread_key
left join _step_turns as turns on uses.thread_key = turns.thread_key and uses.step_offset = turns.step_offset
left join _tool_results as results on uses.tool_key = results.tool_key
left join _error_lines as errors
    on
        results.file_id = errors.file_id
        and results.byte_offset = errors.byte_offset
        and results.block_number = errors.block_number
left join next_calls on uses.tool_key = next_calls.tool_key
