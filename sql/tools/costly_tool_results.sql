-- Which tool results cost most to carry?
--
-- A result stays in its thread's prompt until the next compaction, and every later call pays for it again. This is an
-- estimate. It takes four characters as a token and leaves images out. The next call pays the price of a cache write
-- and the others that of a cache read, as if the cache never missed; a call that used no cache pays the input price.
-- It does not follow a result into a fork, nor see one that the client cleared early.
--
-- A filter picks the results, each with all of its later calls.
--
-- grain: file_id, byte_offset, block_number
-- column tool_name: The tool as the model named it, such as Bash.
-- column target: The start of the call's file, command, pattern, URL, query or description.
-- column estimated_tokens: The result's characters, divided by four.
-- column later_calls: Calls that had it in their prompt.
-- column estimated_cost_usd: What the priced ones paid for it. Null if none has a price.
-- column unpriced_calls: Later calls whose cost is unknown.
-- column session_id: The session.
-- column agent_id: The subagent. Null on the main thread.
-- column ts: When the tool was called.
-- column tool_use_id: The API's id for the call. It joins to the result's text in content_blocks.
-- column file_id: The file with the call.
-- column byte_offset: Where the call's line starts.
-- column block_number: The call's place among the blocks on its line, from 0.

with story as (
    select
        session_id,
        agent_id,
        position,
        'call' as step,
        case when cache_read_tokens + cache_write_tokens = 0 then input_rate else cache_read_rate end as later_rate,
        case
            when cache_write_1h_tokens > cache_write_5m_tokens then cache_write_1h_rate
            when cache_write_tokens > 0 then cache_write_5m_rate
            else input_rate
        end as first_rate
    from _usage
    where call_type = 'response'
    union all by name
    select
        session_id,
        agent_id,
        position,
        'compaction' as step
    from _notes
    where kind = 'compaction'
    union all by name
    select
        session_id,
        agent_id,
        result_position as position,
        'result' as step,
        tool_name,
        left(list_any_value(
            json_extract_string(input, ['file_path', 'command', 'pattern', 'url', 'query', 'description'])
        ), 200) as target,
        (result_chars + 3) // 4 as estimated_tokens,
        ts,
        tool_use_id,
        file_id,
        byte_offset,
        block_number
    from _tool_calls
    where result_chars > 0 and _in_scope(source, project, session_id, ts)
),

stretches as (
    select
        *,
        sum((step = 'compaction')::int) over (partition by session_id, agent_id order by position) as stretch
    from story
),

-- Running totals from the end of each stretch, so that the work grows only with its length. A `filter` clause on
-- a running count would make it quadratic.
carried as (
    select
        *,
        count(case when step = 'call' then 1 end) over later as later_calls,
        count(later_rate) over later as priced_calls,
        sum(later_rate) over later as later_rates,
        arg_min(case when step = 'call' then coalesce(first_rate - later_rate, 0) end, position) over later
            as first_extra
    from stretches
    window later as (partition by session_id, agent_id, stretch order by position desc)
)

select
    tool_name,
    regexp_replace(target, '\s+', ' ', 'g') as target,
    estimated_tokens,
    later_calls,
    estimated_tokens * (later_rates + first_extra) as estimated_cost_usd,
    later_calls - priced_calls as unpriced_calls,
    session_id,
    agent_id,
    ts,
    tool_use_id,
    file_id,
    byte_offset,
    block_number
from carried
where step = 'result' and later_calls > 0
order by round(estimated_cost_usd, 9) desc nulls last, position asc, tool_use_id asc
