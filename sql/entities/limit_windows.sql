-- What did each real window of a limit hold, and what does 1% of the plan buy?
--
-- A window is known from rate_limits, and has the calls that its client made in it on any machine. Use that is in no
-- log, such as chat on the web, raises the share and not the cost. A limit holds for a whole account, so of a report's
-- filters only the dates and the client apply, and they pick whole windows.
--
-- main: resets_at, limit_name, used_share, is_reached, cost_usd, client
-- grain: client, limit_name, resets_at
-- dated by: started_at, resets_at
-- exports: limit_name, client
-- column limit_name: As in rate_limits. A limit whose name gives no length is left out.
-- column started_at: When the window began: its length before it resets.
-- column resets_at: When it ends.
-- column used_share (share): The highest share that was seen, from 0 to 1. Null if none was.
-- column is_reached: Whether the limit was hit.
-- column calls: Billed model calls. A limit for one model, such as seven_day_opus, has only that model's.
-- column cost_usd: The cost of the priced calls. Null if it has calls and none has a price.
-- column cost_per_percent_usd: The cost up to read_at, for each 1% used. Null if no share or no cost is known.
-- column read_at: When used_share was first seen.
-- columns: unpriced_calls
-- column client: The program whose limit it is, such as claude-code.
-- columns: lower_bound_calls

with readings as (
    select
        client,
        limit_name,
        ts,
        resets_at,
        is_reached,
        coalesce(used_share, case when is_reached then 1 end) as share,
        -- Ends that lie within minutes of each other are those of one window.
        coalesce(epoch(resets_at) - lag(epoch(resets_at)) over by_end > 600, true) as is_of_next_window
    from resolved.limit_readings
    -- Until something is used, no window has begun.
    where resets_at is not null and used_share is distinct from 0
    window by_end as (partition by client, limit_name order by resets_at)
),

numbered as (
    select
        *,
        sum(is_of_next_window::int) over (partition by client, limit_name order by resets_at) as number
    from readings
),

spans as (
    select
        client,
        limit_name,
        max(resets_at) as ended_at,
        max(share) as used_share,
        bool_or(is_reached) as is_reached,
        first(ts order by share desc, ts) filter (where share is not null) as read_at,
        regexp_extract(limit_name, '_(opus|sonnet)$', 1) as model_word,
        case regexp_replace(limit_name, '_(opus|sonnet)$', '')
            when 'five_hour' then 300
            when 'one_day' then 1440
            when 'seven_day' then 7 * 1440
            when 'thirty_day' then 30 * 1440
            else nullif(regexp_extract(limit_name, '^(\d{1,6})_minute$', 1), '')::bigint
        end as minutes,
        to_timestamp(epoch(min(resets_at)) - 60 * minutes) as started_at
    from numbered
    group by client, limit_name, number
    having minutes is not null
),

limited_calls as (
    select
        limits.client,
        limits.limit_name,
        calls.ts,
        calls.cost_usd,
        calls.output_is_final
    from _priced_calls as calls
    inner join (select distinct spans.client, spans.limit_name, spans.model_word from spans) as limits
        on calls.client = limits.client
    where contains(coalesce(calls.canonical_model, ''), limits.model_word)
),

totals as (
    select
        spans.client,
        spans.limit_name,
        spans.ended_at,
        count(*) as calls,
        sum(calls.cost_usd) as cost_usd,
        sum(calls.cost_usd) filter (where calls.ts <= spans.read_at) as read_cost_usd,
        count(*) - count(calls.cost_usd) as unpriced_calls,
        count(*) filter (where not calls.output_is_final) as lower_bound_calls
    from limited_calls as calls
    asof inner join spans
        on calls.client = spans.client and calls.limit_name = spans.limit_name and calls.ts >= spans.started_at
    where calls.ts < spans.ended_at
    group by all
)

select
    spans.limit_name,
    spans.started_at,
    spans.ended_at as resets_at,
    spans.used_share,
    spans.is_reached,
    coalesce(totals.calls, 0) as calls,
    case when totals.calls is null then 0 else totals.cost_usd end as cost_usd,
    totals.read_cost_usd / (100 * spans.used_share) as cost_per_percent_usd,
    spans.read_at,
    coalesce(totals.unpriced_calls, 0) as unpriced_calls,
    spans.client,
    coalesce(totals.lower_bound_calls, 0) as lower_bound_calls
from spans
left join totals
    on spans.client = totals.client and spans.limit_name = totals.limit_name and spans.ended_at = totals.ended_at
order by spans.started_at desc, spans.client asc, spans.limit_name asc
