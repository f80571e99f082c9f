-- Which skills and slash commands are used, and by whom?
--
-- A person starts either by typing its name after a slash, or in Codex after a `$`. The model starts one by the Skill
-- or SlashCommand tool.
--
-- main: name, uses, typed_uses, model_uses, sessions
-- grain: name
-- column name: Its name, without the slash.
-- column uses: Both kinds of use together.
-- column typed_uses: Times that a person typed it.
-- column model_uses: Times that the model called it.
-- column sessions: Sessions that used it.
-- column last_ts: Its latest use.

with invocations as (
    select
        session_id,
        ts,
        true as is_typed,
        command as invocation
    from messages
    where command is not null and agent_id is null
    union all
    select
        session_id,
        ts,
        false as is_typed,
        target as invocation
    from tool_calls
    where tool_action = 'skill'
)

select
    regexp_extract(invocation, '[^\s/]\S*') as name,
    count(*) as uses,
    count(*) filter (where is_typed) as typed_uses,
    uses - typed_uses as model_uses,
    count(distinct session_id) as sessions,
    max(ts) as last_ts
from invocations
where name != ''
group by name
order by uses desc, name asc
