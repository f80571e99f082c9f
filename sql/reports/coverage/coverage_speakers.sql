-- Who is behind the records on the user's side: people, tools, agents or the client?
--
-- Besides user records, these are the prompts and notifications that arrived during a turn, which are logged as
-- attachments, and the local commands that are logged as system records.
--
-- main: speaker, kind, type, records, share
-- grain: type, kind
-- exports: speaker, kind, type
-- column speaker: person, tool, agent or client.
-- column kind: What the record is, as in messages.
-- column type: The record's type: user, attachment or system.
-- column records: Such records in the current version of each log, copies included.
-- column share (share): Their share of the records on the user's side, from 0 to 1.

select
    case
        when kind in ('prompt', 'slash_command', 'shell_command', 'interrupt') then 'person'
        when kind = 'tool_result' then 'tool'
        when kind in ('agent_prompt', 'agent_message') then 'agent'
        else 'client'
    end as speaker,
    kind,
    type,
    count(*) as records,
    count(*) / sum(count(*)) over () as share
from event_shapes
where role = 'user'
group by kind, type
order by records desc, kind asc, type asc
