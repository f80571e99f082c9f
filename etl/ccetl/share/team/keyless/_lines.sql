-- The id of each line.

select distinct
    export_number,
    file_id,
    byte_offset,
    'l' || left(md5(concat_ws(
        ' ', coalesce(uuid, concat_ws(' ', session_id, agent_id, byte_offset)), epoch_us(ts)
    )), 20) as line_id
from keyless.events
