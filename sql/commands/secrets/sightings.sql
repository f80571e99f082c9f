-- When and where each secret was seen, from the offsets of its copies. The earliest copy says who brought it in.
--
-- grain: secret_id

with copies as (
    select
        unnest($secret_ids::varchar[]) as secret_id,
        unnest($file_ids::bigint[]) as file_id,
        unnest($offsets::bigint[]) as copy_offset
),

lines as (
    select
        file_id,
        byte_offset,
        session_id,
        ts
    from events
    where file_id in (select copies.file_id from copies)
),

authors as (
    select
        file_id,
        byte_offset,
        'person' as author
    from stored.user_lines
    where kind in ('prompt', 'slash_command', 'shell_command')
    union
    select
        file_id,
        byte_offset,
        'tool' as author
    from stored.tool_results
    union
    select
        file_id,
        byte_offset,
        'model' as author
    from stored.tool_uses
    union
    select
        file_id,
        byte_offset,
        'model' as author
    from stored.texts
    where call_key is not null
),

sightings as (
    select
        copies.secret_id,
        coalesce(lines.session_id, files.session_id) as session_id,
        coalesce(lines.ts, case when lines.file_id is null then files.last_ts end) as ts,
        coalesce(authors.author, case when contains(files.path, '/tool-results/') then 'tool' end) as author
    from copies
    left join files on copies.file_id = files.file_id
    asof left join lines on copies.file_id = lines.file_id and copies.copy_offset >= lines.byte_offset
    left join authors on lines.file_id = authors.file_id and lines.byte_offset = authors.byte_offset
)

select
    secret_id,
    coalesce(first(author order by author is null, ts asc nulls last, author), 'client') as came_from,
    count(distinct session_id) as sessions,
    min(ts) as first_ts,
    max(ts) as last_ts,
    first(session_id order by ts desc nulls last, session_id asc) as latest_session
from sightings
group by secret_id
order by last_ts desc nulls last, secret_id asc
