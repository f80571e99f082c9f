-- What can be checked of exports. Whether each machine's logs were understood is known only there.

with checks (check_order, topic, finding, is_serious, advice) as (
    values
    (
        1, 'quiet_sources', 'Sources that have gone quiet', true,
        'They are over a week behind the others, or have not exported for a week. See source_freshness.'
    ),
    (
        2, 'different_prices', 'Sources whose exports were made with different prices', true,
        'Their costs do not compare. Give everyone the same ccetl and prices.csv, and export again.'
    ),
    (
        3, 'first_version_exports', 'Sources with an export from ccetl 0.1', true,
        'It names no prices, has fewer columns, and cannot be checked for damage in full. Upgrade, and export again.'
    ),
    (
        4, 'unpriced_calls', 'Calls to a model with no price', true,
        'Costs leave them out. Add the model to prices.csv on the machine that exported them.'
    ),
    (
        5, 'lower_bound_calls', 'Calls with no final output count', false,
        'Their output tokens and cost are lower bounds. See usage where not output_is_final.'
    )
),

findings as (
    select
        'quiet_sources' as topic,
        1 as amount,
        source as name
    from source_freshness
    where last_ts is null or days_behind > 7 or exported_on < current_date - 7
    union all
    -- The prices that most sources have are taken as the team's. With no majority, all are named.
    select
        'different_prices' as topic,
        1 as amount,
        source as name
    from (select distinct source, prices from exported.exports where prices is not null) as priced
    qualify count(*) over (partition by prices) * 2 <= count(*) over ()
    union all
    select distinct
        'first_version_exports' as topic,
        1 as amount,
        coalesce(source, name) as name
    from exported.exports
    where prices is null
    union all
    select
        unnest(['unpriced_calls', 'lower_bound_calls']) as topic,
        unnest([count(*) - count(cost_usd), count(*) filter (where not output_is_final)]) as amount,
        unnest([case when count(*) > count(cost_usd) then canonical_model end, null]) as name
    from usage
    group by canonical_model
),

totals as (
    select
        topic,
        sum(amount)::bigint as amount,
        list_sort(list_distinct(list(name))) as names
    from findings
    group by topic
)

select
    checks.topic,
    checks.finding || coalesce(': ' || nullif(array_to_string(totals.names[:10], ', '), ''), '')
    || case when len(totals.names) > 10 then ' and more' else '' end as finding,
    coalesce(totals.amount, 0) as count,
    checks.is_serious and coalesce(totals.amount, 0) > 0 as needs_attention,
    checks.advice
from checks
left join totals on checks.topic = totals.topic
order by checks.check_order
