-- The two columns that the entity reads under other names.

select
    *,
    file_id as prompt_file_id,
    case when turn_number > 0 then started_at end as ts
from whole_turns
