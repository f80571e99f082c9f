-- The edits of some sessions, each with the record that shows its lines.

select
    changes.session_id,
    changes.repository,
    usage.commit_id,
    changes.path,
    epoch(changes.ts) as "at",
    changes.client,
    versions.file_id,
    versions.byte_offset
from file_changes as changes
inner join file_versions as versions
    on changes.tool_call_id = versions.tool_call_id and changes.path = versions.path and versions.state = 'after'
left join usage on changes.call_id = usage.call_id
where changes.ts is not null and changes.session_id in (select unnest($session_ids::varchar[]))
order by changes.ts, changes.position, changes.path
