select
    runs.*,
    lines.line_id
from keyless.runs as runs
left join _lines as lines using (export_number, file_id, byte_offset)
