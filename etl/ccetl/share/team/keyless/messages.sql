select
    messages.*,
    lines.line_id,
    't' || left(md5(concat(messages.session_id, ' ', messages.agent_id)), 20) as thread_id
from keyless.messages as messages
left join _lines as lines using (export_number, file_id, byte_offset)
