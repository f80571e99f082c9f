-- The largest window that gives three quarters of the best saving, since every compaction loses something.
--
-- grain: value

with safe as (
    select *
    from compaction_what_if
    -- It must still pay if reading things again doubles the cost of each compaction.
    where window_tokens >= 150000 and shortened_calls >= 20 and saving_usd > compaction_cost_usd
    qualify saving_usd >= 0.75 * max(saving_usd) over ()
)

select
    'compaction' as topic,
    'autoCompactWindow' as setting,
    window_tokens::varchar as value,
    saving_usd,
    'estimated' as basis,
    false as is_bound,
    format('Compact at a window of {:,} tokens', window_tokens) as action,
    format(
        'In settings.json: "autoCompactWindow": {}. Remove any that /autocompact saved under "modelSettings", and '
        || 'unset CLAUDE_CODE_AUTO_COMPACT_WINDOW: both override it.',
        window_tokens
    ) as how,
    format(
        '{:,} calls in {:,} session{} would have carried less. A compaction is taken to leave {:,} tokens, {}.',
        shortened_calls,
        sessions,
        case when sessions = 1 then '' else 's' end,
        restart_tokens,
        case
            when own_compactions = 0 then 'which is assumed, as the period has no large one'
            when own_compactions = 1 then 'as your one in the period did'
            else format('the median of your {:,}', own_compactions)
        end
    ) as evidence,
    format(
        '{:,} more compaction{}, whose ${:,.2f} is counted. Each is a wait, and loses detail that may be read again.',
        compactions, case when compactions = 1 then '' else 's' end, compaction_cost_usd
    ) as trade_off
from (select * from safe order by window_tokens desc limit 1) as largest
where not is_in_force
