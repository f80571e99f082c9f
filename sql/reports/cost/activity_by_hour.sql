-- At which hours of the week does the work happen?
--
-- Hours with no activity have no row. One row with no weekday or hour holds what has no time.
--
-- main: weekday, hour, prompts, calls, cost_usd
-- grain: weekday_number, hour
-- exports: weekday
-- column weekday_number: From 1 for Monday to 7 for Sunday.
-- column weekday: The day's English name.
-- column hour: From 0 to 23, in the connection's time zone.
-- columns: prompts, calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd,
--   unpriced_calls, lower_bound_calls

with activity as (
    select
        *,
        false as is_prompt
    from usage
    union all by name
    select
        ts,
        true as is_prompt
    from messages
    where kind = 'prompt'
)

select
    isodow(ts) as weekday_number,
    dayname(min(ts)) as weekday,
    hour(ts) as hour,
    count(*) filter (where is_prompt) as prompts,
    unnest(_totals(activity))
from activity
group by weekday_number, hour
order by weekday_number, hour
