-- How much of the plan's limits was used, and when was one hit?
--
-- A row is the first sighting of a share in its window, or a request that a limit refused. Claude Code's shares come
-- from `ccetl statusline`, and belong to no project or session.
--
-- main: ts, limit_name, used_share, resets_at, is_reached
-- grain: file_id, byte_offset, limit_name
-- dated by: ts
-- exports: limit_name, client, source, project, session_id
-- column ts: When it was seen. Null in captures.
-- column limit_name: five_hour, seven_day, or whatever else the client calls it, such as seven_day_opus.
-- column used_share (share): How much of the limit was used, from 0 to 1. Null where a log does not say.
-- column resets_at: When its window ends.
-- column is_reached: Whether a request was refused, or all of the limit was used.
-- column client: The program whose limit it is, such as claude-code.
-- column source: The machine that saw it.
-- column project: The directory that the session started in. Null for the status line's readings.
-- column session_id: The session whose log has it. Null for the status line's readings.
-- column file_id: The file that the row was read from.
-- columns: byte_offset

select
    ts,
    limit_name,
    used_share,
    resets_at,
    is_reached,
    client,
    source,
    project,
    session_id,
    file_id,
    byte_offset
from resolved.limit_readings
qualify
    (is_reached and used_share is null)
    or row_number() over (
        -- Some clients give the time left, from which the end comes out a little different each time.
        partition by client, source, limit_name, used_share, is_reached, round(epoch(coalesce(resets_at, ts)) / 600)
        order by ts nulls last, session_id, byte_offset, resets_at
    ) = 1
order by ts nulls first, limit_name, session_id, byte_offset
