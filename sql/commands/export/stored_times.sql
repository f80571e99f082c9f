-- When each session was first stored, which settles whose it is where several exports hold it.
-- Null if a file of it was stored before ccetl kept the time.

select
    pieces.session_id,
    case when count(stored_files.stored_at) = count(*) then make_timestamptz(min(stored_files.stored_at)) end
        as stored_at
from resolved.pieces as pieces
inner join stored.files as stored_files on pieces.file_id = stored_files.file_id
group by pieces.session_id
