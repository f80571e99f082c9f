-- When each turn began. Of several at one moment, the last gets the calls.

select
    export_number,
    session_id,
    case when turn_number = 0 then '-infinity' else started_at end as started_at,
    arg_max(turn_id, turn_number) as turn_id
from turns
group by all
