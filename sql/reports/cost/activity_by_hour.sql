-- At which hours of the week does the work happen?
--
-- Hours with no activity have no row. One row with no weekday or hour holds what has no time.
--
-- grain: weekday_number, hour
-- exports: weekday
-- column weekday_number: From 1 for Monday to 7 for Sunday.
-- column weekday: The day's English name.
-- column hour: From 0 to 23, in the connection's time zone.
-- column prompts: Prompts that people typed, without commands.
-- column calls: Billed model calls.
-- column input_tokens: Prompt tokens that were neither read from the cache nor written to it.
-- column output_tokens: Output tokens, thinking included.
-- column cache_read_tokens: Prompt tokens read from the cache.
-- column cache_write_tokens: Prompt tokens written to the cache.
-- column cost_usd: The cost of the priced calls. Null if there are calls and none has a price.
-- column unpriced_calls: Calls whose cost is unknown.

with activity as (
    select
        ts,
        false as is_prompt,
        columns(['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens', 'cost_usd'])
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
    count(*) filter (where not is_prompt) as calls,
    coalesce(sum(input_tokens), 0)::bigint as input_tokens,
    coalesce(sum(output_tokens), 0)::bigint as output_tokens,
    coalesce(sum(cache_read_tokens), 0)::bigint as cache_read_tokens,
    coalesce(sum(cache_write_tokens), 0)::bigint as cache_write_tokens,
    case when calls = 0 then 0 else sum(cost_usd) end as cost_usd,
    calls - count(activity.cost_usd) as unpriced_calls
from activity
group by weekday_number, hour
order by weekday_number, hour
