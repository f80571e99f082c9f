-- Which files were read again while the same text was still in the context?
--
-- A read is a repeat if its thread had read the file since the last compaction and its own last edit of it, and got a
-- result of the same length. The cost is an estimate, made as costly_tool_results says. Only Claude Code is here.
--
-- main: path, repeats, sessions, estimated_tokens, estimated_cost_usd
-- grain: path
-- column path: The file.
-- column repeats: Reads that brought nothing new.
-- column sessions: The sessions that made them.
-- column estimated_tokens: What they added to the context.
-- column estimated_cost_usd: What later calls paid to carry that. Null if none has a price.

with touches as (
    select
        *,
        target as path,
        hash(thread_id, target) as file_key
    from _claude_tools
    where tool_kind in ('read', 'edit') and outcome = 'ok' and target != ''
),

-- Few files are read twice at one length, and only those need to be put in order.
suspects as (
    select file_key
    from touches
    where tool_kind = 'read'
    group by file_key, result_chars
    having count(*) > 1
),

stretches as (
    select
        touches.*,
        compactions.position as compacted_at,
        sum((touches.tool_kind = 'edit')::int) over (
            partition by touches.file_key order by touches.position, touches.block_number rows unbounded preceding
        ) as edits_before
    from touches
    semi join suspects on touches.file_key = suspects.file_key
    asof left join compactions on touches.thread_id = compactions.thread_id and touches.position > compactions.position
),

repeats as (
    select *
    from stretches
    where tool_kind = 'read'
    qualify row_number() over (
        partition by file_key, compacted_at, edits_before, result_chars order by position, block_number
    ) > 1
)

select
    repeats.path,
    count(*) as repeats,
    count(distinct repeats.session_id) as sessions,
    sum(repeats.estimated_tokens)::bigint as estimated_tokens,
    sum(repeats.estimated_cost_usd) as estimated_cost_usd
from repeats
where repeats.later_calls is not null
group by repeats.path
order by round(sum(repeats.estimated_cost_usd), 9) desc nulls last, repeats.path asc
