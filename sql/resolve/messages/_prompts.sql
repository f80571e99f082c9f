-- What starts a turn on a main thread: a person's prompt, slash command or shell command, or a timer's message.
--
-- grain: file_id, byte_offset

select
    *,
    row_number() over (partition by session_id order by position) as turn_number
from _user_messages
where agent_id is null and kind in ('prompt', 'slash_command', 'shell_command', 'timer')
