-- The states of the files whose path is the one given, or ends with it. A Windows path is taken in any spelling.

with spelt as (
    select
        *,
        regexp_matches(path, '^[A-Za-z]:') as is_windows,
        case when is_windows then lower(replace(path, '\', '/')) else path end as plain_path,
        case when is_windows then lower(replace($path, '\', '/')) else $path end as wanted
    from file_versions
    inner join (select tool_call_id, path, state, text_key from resolved.file_states) as keyed
        using (tool_call_id, path, state) -- noqa: ST07
)

select
    * exclude (is_windows, wanted),
    plain_path = wanted as is_exact,
    coalesce(ts < $before::timestamptz, $before is null) as is_in_time
from spelt
where is_exact or ends_with(plain_path, '/' || wanted)
order by ts nulls first, version_number
