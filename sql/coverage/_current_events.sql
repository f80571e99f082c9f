-- The records in scope, from the current version of each log.
--
-- grain: file_id, byte_offset

select records.*
from _events as records
semi join _current_logs as logs on records.file_id = logs.file_id
where _in_scope(records.source, records.project, records.session_id, records.ts)
