-- The changes that would have saved money, and that the view `advice` leaves out because they have been made since.

with made as (
    select
        format(
            'Keeping the cache of {} for {}',
            case thread_kind when 'main' then 'main threads' else 'subagents' end,
            case policy when 'all_1h' then 'an hour' else '5 minutes' end
        ) as action,
        -sum(extra_cost_usd) as saving_usd,
        case thread_kind when 'main' then 'promptCacheTtl' else 'subagentPromptCacheTtl' end as setting
    from cache_lifetime_replay
    where is_in_force
    group by thread_kind, policy
    union all
    select
        format('Compacting within {:,} tokens', arg_max(window_tokens, saving_usd)) as action,
        max(saving_usd) as saving_usd,
        'autoCompactWindow' as setting
    from compaction_what_if
    where is_in_force
)

select *
from made
where saving_usd >= 1
order by saving_usd desc
