-- What people typed on the main threads: prompts, slash commands and shell commands.
--
-- grain: file_id, byte_offset
-- reuse: One row a prompt.

with typed as (
    select
        file_id,
        byte_offset,
        string_agg(text, chr(10) order by block_number) as text
    from stored.texts
    where call_key is null and block_type = 'text'
    group by all
)

select
    said.*,
    row_number() over (partition by said.session_id order by said.position) as turn_number,
    -- One line to know it by: without the tags around a command, or the editor's context before a prompt.
    nullif(left(trim(regexp_replace(
        regexp_replace(
            typed.text,
            '(?s)<(ide_\w+|system-reminder|command-message)>.*?</(ide_\w+|system-reminder|command-message)>'
            || '|</?(command-name|command-args|bash-input)>',
            ' ',
            'g'
        ),
        '\s+', ' ', 'g'
    )), 100), '') as title
from _user_messages as said
left join typed on said.file_id = typed.file_id and said.byte_offset = typed.byte_offset
where said.agent_id is null and said.kind in ('prompt', 'slash_command', 'shell_command')
