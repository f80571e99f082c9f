-- How often Claude Code used each skill, MCP server, agent type and built-in tool.
--
-- grain: kind, name

with uses as (
    select
        case when mcp_server is null then 'skill' else 'mcp_server' end as kind,
        case
            when mcp_server is not null then mcp_server
            when tool_action = 'skill' then regexp_extract(target, '[^\s/]\S*')
            else regexp_extract(target, '([^/\\]+)[/\\]SKILL\.md$', 1)
        end as name,
        1 as uses
    from _claude_tools
    where mcp_server is not null or tool_action = 'skill' or (tool_action = 'read' and suffix(target, 'SKILL.md'))
    union all
    -- Each is counted here, which lets DuckDB leave out the text and the totals that these two views join.
    select
        'skill' as kind,
        regexp_extract(command, '[^\s/]\S*') as name,
        count(*) as uses
    from messages
    where client in (select clients.client from clients where clients.has_advice) and messages.kind = 'slash_command'
    group by name
    union all
    select
        'agent' as kind,
        agent_type as name,
        count(*) as uses
    from threads
    where client in (select clients.client from clients where clients.has_advice) and agent_type is not null
    group by name
    union all
    select
        'tool' as kind,
        tool_name as name,
        count(*) as uses
    from tool_calls
    where client in (select clients.client from clients where clients.has_advice) and mcp_server is null
    group by name
)

select
    kind,
    name,
    sum(uses.uses)::bigint as uses
from uses
group by kind, name
