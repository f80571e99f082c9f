-- The figures of tool_frequency for the ten tools that are called most, and for all together.

with days as ( -- noqa: ST03
    select
        ts::date as day,
        repository,
        tool_name,
        count(*) as calls,
        count(*) filter (where outcome = 'error') as errors,
        count(*) filter (where outcome = 'denied') as denials,
        count(*) filter (where outcome != 'no_result') as results
    from tool_calls
    group by all
),

totals as (
    select
        place,
        period,
        tool_name,
        sum(columns(['calls', 'errors', 'denials', 'results']))::bigint
    from _by_choice('days')
    group by all
)

select
    place,
    period,
    left(tool_name, 200) as tool_name,
    calls,
    errors,
    denials,
    round(errors / nullif(results, 0), 6) as error_rate,
    count(*) over choice as all_tools,
    (sum(calls) over choice)::bigint as all_calls,
    (sum(errors) over choice)::bigint as all_errors
from totals
window choice as (partition by place, period)
qualify row_number() over (choice order by calls desc, tool_name asc) <= 10
order by calls desc, tool_name asc
