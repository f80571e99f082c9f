-- What would it have cost to compact at a smaller window?
--
-- This is an estimate. Each thread grows as it really did. After a call that passes the window less the 33,000 tokens
-- that Claude Code keeps free, it is compacted to restart_tokens, and grows on from there. Real compactions stay, so
-- the window that was in force, and any larger one, gives the real cost.
--
-- An added compaction reads the context, writes a summary and has the new context cached. Its sizes are the medians of
-- the period's real compactions of 67,000 tokens or more. What the model has to read again afterwards is not counted,
-- and neither is a lower price for a shorter prompt. Only Claude Code's calls are here.
--
-- main: window_tokens, saving_usd, estimated_cost_usd, compactions, sessions, is_in_force
-- grain: window_tokens
-- column window_tokens: The value of autoCompactWindow. One that leaves under 20,000 tokens to work in has no row.
-- column compactions: Compactions that it would have added.
-- column estimated_cost_usd: The whole cost of the priced calls with that window.
-- column saving_usd: The real cost less that.
-- column compaction_cost_usd: What the added compactions would have cost. It is in both figures above.
-- column shortened_calls: Calls that would have had a smaller context.
-- column sessions: The sessions of those calls.
-- column restart_tokens: The context after a compaction.
-- column own_compactions: The real compactions that the sizes are from. With 0, they are assumed.
-- column is_in_force: Whether, on every machine, a model of those calls last compacted on its own within this window,
--   and after them.

with windows as (
    select
        typical.*,
        sizes.window_tokens,
        sizes.window_tokens - 33000 as limit_tokens,
        limit_tokens - typical.restart_tokens as room_tokens
    from unnest([100000, 150000, 200000, 300000, 400000, 500000, 700000, 1000000]) as sizes (window_tokens)
    cross join _typical_compaction as typical
    where room_tokens >= 20000
),

-- Nothing changes before a call has passed the smallest window's limit.
starts as (
    select
        thread_id,
        compactions_before,
        min(call_number) as call_number
    from _claude_calls
    where context_tokens > 100000 - 33000
    group by thread_id, compactions_before
),

-- Each compaction frees the same room, so the peak so far says how many there were, and no call needs the one before.
peaks as (
    select
        source,
        session_id,
        canonical_model,
        ts,
        context_tokens,
        carry_rate,
        new_rate,
        output_rate,
        max(context_tokens) over (stretch rows between unbounded preceding and 1 preceding) as peak_tokens,
        max(context_tokens) over (stretch rows between unbounded preceding and 2 preceding) as earlier_peak_tokens
    from _claude_calls as calls
    semi join starts
        on
            calls.thread_id = starts.thread_id
            and calls.compactions_before = starts.compactions_before
            and calls.call_number >= starts.call_number
    window stretch as (partition by hash(thread_id, compactions_before) order by call_number)
),

replayed as (
    select
        peaks.*,
        windows.*,
        ceil((peaks.peak_tokens - windows.limit_tokens) / windows.room_tokens) * windows.room_tokens as freed_tokens,
        greatest(ceil((peaks.earlier_peak_tokens - windows.limit_tokens) / windows.room_tokens), 0)
        * windows.room_tokens as earlier_freed_tokens,
        freed_tokens > earlier_freed_tokens as is_compacted
    from peaks
    inner join windows on peaks.peak_tokens > windows.limit_tokens
    where peaks.carry_rate is not null
),

changes as (
    select
        window_tokens,
        source,
        max(ts) as last_ts,
        list(distinct canonical_model) as models,
        count(*) filter (where is_compacted) as compactions,
        count(*) as shortened_calls,
        count(distinct session_id) as sessions,
        sum(greatest(least(freed_tokens, context_tokens - restart_tokens), 0) * carry_rate) as freed_usd,
        sum(is_compacted::int * (
            (peak_tokens - earlier_freed_tokens) * carry_rate
            + summary_tokens * output_rate
            + written_tokens * (new_rate - carry_rate)
        )) as compaction_usd
    from replayed
    group by window_tokens, source
),

-- Another model may have a smaller window by itself, so its compactions show no setting.
latest as (
    select
        compactions.source,
        calls.canonical_model,
        max(compactions.ts) as ts,
        arg_max(compactions.before_tokens, compactions.ts) as before_tokens
    from compactions
    inner join (
        select
            thread_id,
            arg_max(canonical_model, context_tokens) as canonical_model
        from _claude_calls
        group by thread_id
    ) as calls on compactions.thread_id = calls.thread_id
    where compactions.trigger = 'auto'
    group by all
),

later as (
    select
        changes.window_tokens,
        changes.source
    from changes
    semi join latest
        on
            changes.source = latest.source
            and changes.last_ts < latest.ts
            and changes.window_tokens >= latest.before_tokens
            and list_contains(changes.models, latest.canonical_model)
),

logged as (
    select sum(cost_usd) as cost_usd
    from _claude_calls
)

select
    windows.window_tokens,
    coalesce(sum(changes.compactions), 0)::bigint as compactions,
    logged.cost_usd - coalesce(sum(changes.freed_usd - changes.compaction_usd), 0) as estimated_cost_usd,
    coalesce(sum(changes.freed_usd - changes.compaction_usd), 0) as saving_usd,
    coalesce(sum(changes.compaction_usd), 0) as compaction_cost_usd,
    coalesce(sum(changes.shortened_calls), 0)::bigint as shortened_calls,
    coalesce(sum(changes.sessions), 0)::bigint as sessions,
    windows.restart_tokens,
    windows.own_compactions,
    count(later.source) = count(changes.source) and count(later.source) > 0 as is_in_force
from windows
inner join logged on logged.cost_usd is not null
left join changes on windows.window_tokens = changes.window_tokens
left join later on changes.window_tokens = later.window_tokens and changes.source = later.source
group by windows.window_tokens, windows.restart_tokens, windows.own_compactions, logged.cost_usd
order by windows.window_tokens
