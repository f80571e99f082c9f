-- What was loaded in five sessions or more and never used, by the setting that unloads it. Memory and hooks, whose
-- use no log shows, come one by one, as bounds.
--
-- grain: topic, value

with sources as (
    select * from context_sources
),

unused as (
    -- A plugin is switched off whole, so nothing of it may be in use.
    select
        'plugin' as kind,
        plugin as name,
        max(sessions) as sessions,
        sum(estimated_cost_usd) as estimated_cost_usd
    from sources
    where plugin is not null
    group by plugin
    having sum(uses + plugin_uses) = 0
    union all by name
    select
        kind,
        case
            when label is not null then label
            when kind = 'mcp_server' and starts_with(name, 'claude_ai_')
                then 'claude.ai ' || replace(name[11:], '_', ' ')
            else name
        end as name,
        sessions,
        estimated_cost_usd
    from sources
    where
        uses = 0
        and plugin is null
        -- The client's own, which it relies on.
        and not (kind = 'mcp_server' and sources.name = 'ide')
        and not (
            kind = 'agent'
            and sources.name
            in ('general-purpose', 'Explore', 'Plan', 'claude', 'claude-code-guide', 'statusline-setup')
        )
        and not (
            kind = 'tool'
            and (
                sources.name in ('Bash', 'PowerShell', 'Read', 'Edit', 'Write', 'ToolSearch', 'ExitPlanMode')
                or sources.name in ('StructuredOutput', 'SubagentHandback')
                -- A deferred tool that was never loaded costs only its name.
                or estimated_tokens < 50
            )
        )
),

lists as (
    select
        kind,
        list(name order by round(estimated_cost_usd, 9) desc, name asc) as names,
        sum(estimated_cost_usd) as saving_usd,
        min(sessions) as fewest_sessions
    from unused
    where sessions >= 5 and estimated_cost_usd > 0
    group by kind
),

remedies (kind, setting, verb, noun, how, entry, trade_off) as (
    values
    (
        'skill', 'skillOverrides', 'Hide', 'skill', 'In settings.json: "skillOverrides": {{{}}}',
        '{}: "user-invocable-only"',
        'The model no longer picks them; /name still works. If the listing was over its budget, other descriptions '
        || 'take the room and less is saved.'
    ),
    (
        'plugin', 'enabledPlugins', 'Disable', 'plugin', 'In /plugin, disable {}', '{}',
        'Their hooks and language servers go too, and no log shows what those do for you. A name that /plugin does '
        || 'not list is a folder of your own commands.'
    ),
    (
        'mcp_server', '/mcp disable', 'Disable', 'MCP server', 'In /mcp, in each project, disable {}', '{}',
        'Their tools are gone until you enable them again. Use of a server''s resources or prompts is not counted.'
    ),
    (
        'agent', 'permissions.deny', 'Deny', 'agent type', 'In settings.json, add to "deny" under "permissions": {}',
        '{}', 'The model can no longer hand work to them.'
    ),
    (
        'tool', 'permissions.deny', 'Deny', 'built-in tool',
        'In settings.json, add to "deny" under "permissions": {}', '{}',
        'A rule with a bare name takes the tool out of the context, so the model no longer knows of it.'
    )
)

select
    'unused_' || lists.kind || 's' as topic,
    remedies.setting,
    array_to_string(lists.names, ', ') as value,
    lists.saving_usd,
    'estimated' as basis,
    false as is_bound,
    format(
        '{} {:,} unused {}{}',
        remedies.verb, len(lists.names), remedies.noun, case when len(lists.names) = 1 then '' else 's' end
    ) as action,
    format(remedies.how, array_to_string(
        list_transform(lists.names, lambda it: format(
            remedies.entry, to_json(case when lists.kind = 'agent' then 'Agent(' || it || ')' else it end)::varchar
        )),
        ', '
    )) as how,
    format(
        'Each was carried in {:,} sessions or more, and not used in the period. Keep any that you need now and then.',
        lists.fewest_sessions
    ) as evidence,
    remedies.trade_off
from lists
inner join remedies on lists.kind = remedies.kind
union all
select
    kind as topic,
    case
        when kind = 'hook' then 'hooks'
        when regexp_matches(name, '[/\\]memory[/\\]MEMORY\.md$') then 'autoMemoryEnabled'
        else 'claudeMdExcludes'
    end as setting,
    name as value,
    estimated_cost_usd as saving_usd,
    'estimated' as basis,
    true as is_bound,
    format(case kind when 'memory' then 'Shorten {}' else 'Have the {} hooks print less' end, name) as action,
    case setting
        when 'claudeMdExcludes'
            then format('Edit it, or in settings.json: "claudeMdExcludes": [{}]', to_json(name)::varchar)
        when 'autoMemoryEnabled' then 'Edit it with /memory, or in settings.json: "autoMemoryEnabled": false'
        else '/hooks lists them, and where each is set.'
    end as how,
    format('It put up to {:,} tokens at a time into {:,} sessions.', estimated_tokens, sessions) as evidence,
    'The figure is for all of the text. No log shows how much of it the model needs.' as trade_off
from sources
where kind in ('memory', 'hook') and sessions >= 5
