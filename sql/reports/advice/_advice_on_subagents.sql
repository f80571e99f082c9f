-- Agent types that ran five times or more on a model above Sonnet. Those whose calls named the model come apart.
--
-- The model is named exactly, since the alias `sonnet` is an older and dearer one on the cloud providers.
--
-- grain: action

with types as (
    select
        agent_type,
        model,
        coalesce(is_model_in_call, false) as is_in_call,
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
    group by agent_type, model, is_in_call
)

select
    case when is_in_call then 'subagent_calls' else 'subagent_model' end as topic,
    case
        when is_in_call then 'CLAUDE.md'
        when agent_type = 'general-purpose' then 'CLAUDE_CODE_SUBAGENT_MODEL'
        else 'model'
    end as setting,
    model as value,
    cost_usd - repriced_usd as saving_usd,
    'estimated' as basis,
    true as is_bound,
    format(
        case when is_in_call then 'Stop naming the model of {} subagents' else 'Try {} subagents on Sonnet' end,
        agent_type
    ) as action,
    concat_ws(
        ' ',
        case
            when is_in_call
                then
                    'Each Agent call named a model, which beats the settings. Take that out of the skill or prompt '
                    || 'that asks for it, or add to CLAUDE.md: Name no model when you start an agent. Then:'
        end,
        format(case
            when agent_type = 'general-purpose'
                then
                    'In settings.json, under "env": "CLAUDE_CODE_SUBAGENT_MODEL": "{1}". It also moves other '
                    || 'subagents that name no model, and before Claude Code 2.1.251 all of them.'
            when agent_type = 'workflow-subagent' then 'In the workflow''s script, give each agent the model "{1}".'
            when agent_type in ('Explore', 'Plan')
                then 'Replace the built-in {0} with an agent of that name, and give it "model: {1}".'
            else 'In the file that defines {0}, set "model: {1}".'
        end, agent_type, model),
        case when agent_type != 'general-purpose' then 'CLAUDE_CODE_SUBAGENT_MODEL_FORCE overrides it.' end,
        'On a cloud provider, use its id for that model.'
    ) as how,
    format(
        '{:,} of them cost ${:,.2f} on models such as {}. The same tokens cost ${:,.2f} on {}.',
        subagents, cost_usd, logged_model, repriced_usd, model
    ) as evidence,
    'Quality is in no log. A smaller model may take more steps, or do worse work.' as trade_off
from types
where subagents >= 5
