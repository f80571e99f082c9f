-- Each commit that was made, amended ones included. An amend has the commit_id of the commit that it rewrites.
--
-- That is its session's latest commit in the same folder, unless git named two different branches for them. A folder
-- above or below counts too, on the same thread or branch. Where a folder is not known, the thread alone decides.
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

rewritten as (
    select
        amends.session_id,
        amends.number,
        -- Amends of a commit that the session did not make all go to the first of them.
        arg_max(
            concat(earlier.tool_call_id, ' ', earlier.note_number),
            case when earlier.action = 'amended' then -earlier.number else earlier.number end
        ) as first_step
    from made as amends
    inner join made as earlier on amends.session_id = earlier.session_id and amends.number > earlier.number
    where
        amends.action = 'amended'
        and coalesce(amends.branch = earlier.branch, true)
        and coalesce(
            amends.folder = earlier.folder
            or (
                (amends.thread_id = earlier.thread_id or (amends.branch = earlier.branch) is true)
                and (starts_with(amends.folder, earlier.folder) or starts_with(earlier.folder, amends.folder))
            ),
            amends.thread_id = earlier.thread_id
        )
    group by amends.session_id, amends.number
)

select
    made.*,
    'g' || left(md5(coalesce(rewritten.first_step, concat(made.tool_call_id, ' ', made.note_number))), 20) as commit_id,
    made.number = max(made.number) over (partition by commit_id) as is_last
from made
left join rewritten on made.session_id = rewritten.session_id and made.number = rewritten.number
