-- Each commit that was made, amended ones included. An amend has the commit_id of the commit that it rewrites.
--
-- That is its thread's commit before it, unless git named two different branches for them.
--
-- grain: tool_call_id, note_number

with made as (
    select
        coalesce(asked.sha, found.sha) as sha,
        asked.* exclude (sha)
    from _commit_commands as asked
    left join _commit_hashes as found
        on asked.tool_call_id = found.tool_call_id and asked.note_number = found.note_number
    where asked.is_certain or found.sha is not null
    -- A later command can print an earlier commit's summary again, as from a saved log.
    qualify
        asked.sha is null
        or row_number() over (partition by asked.session_id, asked.sha order by asked.number) = 1
),

linked as (
    select
        *,
        coalesce(action = 'amended', false)
        and lag(number) over thread is not null
        and coalesce(branch = lag(branch) over thread, true) as is_rewrite
    from made
    window thread as (partition by thread_id order by number)
)

select
    *,
    'g' || left(md5(last_value(
        case when not is_rewrite then concat(tool_call_id, ' ', note_number) end ignore nulls
    ) over thread), 20) as commit_id,
    lead(is_rewrite) over thread is not true as is_last
from linked
window thread as (partition by thread_id order by number)
