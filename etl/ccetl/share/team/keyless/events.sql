select
    events.*,
    lines.line_id,
    't' || left(md5(concat(events.session_id, ' ', events.agent_id)), 20) as thread_id
from keyless.events as events
left join _lines as lines using (export_number, file_id, byte_offset)
