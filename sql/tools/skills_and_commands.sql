-- Which skills and slash commands are used, and by whom?
--
-- A person starts either by typing its name after a slash, and the model by the Skill or SlashCommand tool.
--
-- grain: name
-- column name: Its name, without the slash.
-- column uses: Both kinds of use together.
-- column typed_uses: Times that a person typed it.
-- column model_uses: Times that the model called it.
-- column sessions: Sessions that used it.
-- column last_ts: Its latest use.

with invocations as (
    select
        said.session_id,
        said.ts,
        true as is_typed,
        arg_min(coalesce(
            nullif(regexp_extract(texts.text, '<command-name>([^<]*)', 1), ''),
            nullif(regexp_extract(texts.text, '^\s*(?:<command-message>|/)([^<]*)', 1), '')
        ), texts.block_number) as invocation
    from _user_messages as said
    inner join stored.texts as texts on said.file_id = texts.file_id and said.byte_offset = texts.byte_offset
    where
        said.kind = 'slash_command'
        and said.agent_id is null
        and texts.call_key is null
        and _in_scope(said.source, said.project, said.session_id, said.ts)
    group by said.position, said.session_id, said.ts
    union all
    select
        session_id,
        ts,
        false as is_typed,
        coalesce(input ->> 'skill', input ->> 'command') as invocation
    from _tool_uses
    where tool_name in ('Skill', 'SlashCommand') and _in_scope(source, project, session_id, ts)
)

select
    regexp_extract(invocation, '[^\s/]\S*') as name,
    count(*) as uses,
    count(*) filter (where is_typed) as typed_uses,
    uses - typed_uses as model_uses,
    count(distinct session_id) as sessions,
    max(ts) as last_ts
from invocations
group by name
order by uses desc, name asc
