-- Agent types that ran five times or more on a model above Sonnet.
--
-- grain: action

with types as (
    select
        agent_type,
        model,
        count(distinct thread_id) as subagents,
        arg_max(logged_model, cost_usd) as logged_model,
        sum(cost_usd) as cost_usd,
        sum(repriced_usd) as repriced_usd
    from repriced_subagents
    where
        model like 'claude-sonnet-%'
        and regexp_matches(repriced_subagents.logged_model, 'opus|fable|mythos')
        -- A fork shares its parent's model and cache.
        and agent_type != 'fork'
    group by agent_type, model
)

select
    'subagent_model' as topic,
    case when agent_type = 'general-purpose' then 'CLAUDE_CODE_SUBAGENT_MODEL' else 'model' end as setting,
    'sonnet' as value,
    cost_usd - repriced_usd as saving_usd,
    'estimated' as basis,
    true as is_bound,
    format('Try {} subagents on Sonnet', agent_type) as action,
    case
        when agent_type = 'general-purpose'
            then
                'In settings.json, under "env": "CLAUDE_CODE_SUBAGENT_MODEL": "sonnet". It also moves other '
                || 'subagents that name no model, and before Claude Code 2.1.251 all of them.'
        when agent_type in ('Explore', 'Plan')
            then format('Replace the built-in {} with an agent of that name, and give it: model: sonnet', agent_type)
        else format('In the file that defines {}: model: sonnet', agent_type)
    end as how,
    format(
        '{:,} of them cost ${:,.2f} on models such as {}. The same tokens cost ${:,.2f} on {}.',
        subagents, cost_usd, logged_model, repriced_usd, model
    ) as evidence,
    'Quality is in no log. A smaller model may take more steps, or do worse work.' as trade_off
from types
where subagents >= 5
