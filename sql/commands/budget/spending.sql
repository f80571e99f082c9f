-- What was spent on one day, in its month so far, and in the costliest session with a call since $running_since.
-- Calls with no time are in no day or month, so they get a row of their own.

with calls as (
    select
        session_id,
        ts,
        ts::date as day,
        input_tokens,
        output_tokens,
        cache_read_tokens,
        cache_write_tokens,
        cost_usd,
        output_is_final,
        is_list_price
    from usage
),

running as (
    select session_id
    from calls
    where session_id is not null
    group by session_id
    having max(ts) >= $running_since::timestamptz
    order by sum(cost_usd) desc nulls last, session_id asc
    limit 1
),

counted as (
    select
        calls.*,
        unnest([
            case when calls.day = $day::date then 'day' end,
            case when calls.day between date_trunc('month', $day::date) and $day::date then 'month' end,
            case when running.session_id is not null then 'session' end,
            case when calls.day is null then 'undated' end
        ]) as budget
    from calls
    left join running on calls.session_id = running.session_id
)

select
    budget,
    any_value(session_id) as session_id,
    count(*) filter (where not is_list_price) as own_price_calls,
    unnest(_totals(counted))
from counted
where budget is not null
group by budget
