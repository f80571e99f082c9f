-- Which files were read again while the same text was still in the context?
--
-- A read is a repeat if its thread had read the file since the last compaction and its own last edit of it, and got a
-- result of the same length. The cost is an estimate, made as costly_tool_results says. Only Claude Code is here.
--
-- grain: path
-- column path: The file.
-- column repeats: Reads that brought nothing new.
-- column sessions: The sessions that made them.
-- column estimated_tokens: What they added to the context.
-- column estimated_cost_usd: What later calls paid to carry that. Null if none has a price.

with touches as (
    select
        tools.tool_call_id,
        tools.session_id,
        tools.thread_id,
        tools.position,
        tools.block_number,
        tools.target as path,
        tools.tool_kind,
        tools.result_chars,
        calls.compactions_before,
        count(case when tools.tool_kind = 'edit' then 1 end) over (
            partition by tools.thread_id, tools.target
            order by tools.position, tools.block_number rows unbounded preceding
        ) as edits_before
    from tool_calls as tools
    inner join usage as calls on tools.call_id = calls.call_id
    where
        tools.client = 'claude-code'
        and tools.tool_kind in ('read', 'edit')
        and tools.outcome = 'ok'
        and tools.target is not null
),

repeats as (
    select *
    from touches
    where tool_kind = 'read'
    qualify row_number() over (
        partition by thread_id, path, compactions_before, edits_before, result_chars order by position, block_number
    ) > 1
)

select
    repeats.path,
    count(*) as repeats,
    count(distinct repeats.session_id) as sessions,
    sum(carried.estimated_tokens)::bigint as estimated_tokens,
    sum(carried.estimated_cost_usd) as estimated_cost_usd
from repeats
inner join carried_results as carried on repeats.tool_call_id = carried.tool_call_id
group by repeats.path
order by round(sum(carried.estimated_cost_usd), 9) desc nulls last, repeats.path asc
