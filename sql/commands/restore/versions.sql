-- The states of the files whose path is the one given, or ends with it. A Windows path is taken in any spelling.

with spelt as (
    select
        versions.*,
        states.text_key,
        states.plain_path,
        case when states.windows_path is null then $path else lower(replace($path, '\', '/')) end as wanted
    from file_versions as versions
    inner join resolved.file_states as states
        on versions.tool_call_id = states.tool_call_id and versions.path = states.path and versions.state = states.state
)

select
    * exclude (wanted),
    plain_path = wanted as is_exact,
    coalesce(ts < $before::timestamptz, $before is null) as is_in_time
from spelt
where is_exact or ends_with(plain_path, '/' || wanted)
order by version_number
