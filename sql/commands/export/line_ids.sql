-- An id for each line that is the same on every machine, where file_id is not. A fork's copy of a line has it too.

select distinct
    file_id,
    byte_offset,
    'l' || left(md5(concat_ws(
        ' ', coalesce(uuid, concat_ws(' ', session_id, agent_id, byte_offset)), epoch_us(ts)
    )), 20) as line_id
from events
