-- The other cache lifetime, for each kind of thread, on the machines that do not have it yet.
--
-- grain: setting, value

-- Where the period had both lifetimes, the other one must also beat the one in force, had that been used throughout.
with policies as (
    select
        *,
        least(min(extra_cost_usd) filter (where is_in_force) over (partition by source, thread_kind), 0) as baseline_usd
    from cache_lifetime_replay
),

replays as (
    select
        thread_kind,
        right(policy, 2) as value,
        sum(calls)::bigint as calls,
        sum(pauses)::bigint as pauses,
        sum(changed_calls)::bigint as changed_calls,
        sum(baseline_usd - extra_cost_usd) as saving_usd,
        sum(shared_cache_usd) as shared_cache_usd
    from policies
    where policy != 'as_logged' and not is_in_force
    group by thread_kind, policy
)

select
    'cache_lifetime' as topic,
    case thread_kind when 'main' then 'promptCacheTtl' else 'subagentPromptCacheTtl' end as setting,
    value,
    saving_usd,
    'replayed' as basis,
    false as is_bound,
    format(
        'Keep the cache of {} for {}',
        case thread_kind when 'main' then 'main threads' else 'subagents' end,
        case value when '1h' then 'an hour' else '5 minutes' end
    ) as action,
    format(
        'In settings.json, from Claude Code 2.1.242: "{}": "{}". Unset CLAUDE_CODE_{}PROMPT_CACHE_TTL{} it.',
        setting,
        value,
        case thread_kind when 'main' then '' else 'SUBAGENT_' end,
        case value when '1h' then ' and FORCE_PROMPT_CACHING_5M, which override' else ', which overrides' end
    ) as how,
    case value
        when '1h'
            then format(
                '{:,} of {:,} calls came after a pause of 5 to 60 minutes and wrote their context again.',
                changed_calls, calls
            )
        else format('{:,} of {:,} calls came after a pause of 5 to 60 minutes, which the hour is for.', pauses, calls)
    end as evidence,
    case value
        when '1h' then 'Every cache write costs more. That is counted, but with fewer pauses it would be a loss.'
        else
            'After such a pause the context is written again, and the answer is slower. '
            || 'The writes are counted, but with more pauses it would be a loss.'
    end as trade_off
from replays
where
    case value
        when '1h' then changed_calls >= 5
        -- The replay does not know what a new thread would still find cached, so the saving must not depend on it.
        else calls >= 50 and saving_usd > shared_cache_usd
    end
