select
    content_blocks.*,
    lines.line_id,
    't' || left(md5(concat(content_blocks.session_id, ' ', content_blocks.agent_id)), 20) as thread_id
from keyless.content_blocks as content_blocks
left join _lines as lines using (export_number, file_id, byte_offset)
