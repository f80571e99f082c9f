-- What the bytes of this sync held, in each family. `new_bytes` says where they start in each file.

with lines as (
    select * from _sightings
    union all by name
    select
        file_id,
        byte_offset,
        coalesce(model, '(no model named)') || case when is_fast then ' in fast mode' else '' end as unpriced_model
    from _priced_calls
    where cost_usd is null
)

select
    members.family,
    count(distinct lines.call_key) as responses,
    count(distinct lines.tool_key) as tool_calls,
    list_distinct(list(lines.unpriced_model)) as unpriced_models
from lines
inner join new_bytes on lines.file_id = new_bytes.file_id and lines.byte_offset >= new_bytes.start_offset
inner join members on lines.file_id = members.file_id
group by all
