-- Who is behind the records on the user's side: people, tools, agents or the client?
--
-- Besides user records, these are the prompts and notifications that arrived during a turn, which are logged as
-- attachments, and the local commands that are logged as system records.
--
-- grain: type, kind
-- column speaker: person, tool, agent or client.
-- column kind: What the record is, as in messages.
-- column type: The record's type: user, attachment or system.
-- column records: Such records in the current version of each log, copies included.
-- column share: Their share of the records on the user's side, from 0 to 1.

select
    case
        when lines.kind in ('prompt', 'slash_command', 'shell_command', 'interrupt') then 'person'
        when lines.kind = 'tool_result' then 'tool'
        when lines.kind in ('agent_prompt', 'agent_message') then 'agent'
        else 'client'
    end as speaker,
    lines.kind,
    events.type,
    count(*) as records,
    count(*) / sum(count(*)) over () as share
from _current_events as events
inner join stored.user_lines as lines on events.file_id = lines.file_id and events.byte_offset = lines.byte_offset
group by lines.kind, events.type
order by records desc, lines.kind asc, events.type asc
