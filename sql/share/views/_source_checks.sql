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
    where not exists (select 1 from stored.prices where is_own) -- The reader's own apply to all.
    qualify count(*) over (partition by prices) * 2 <= count(*) over ()
)

select
    checks.*,
    coalesce(sum(findings.amount), 0)::bigint as amount,
    list_distinct(list(findings.name)) as names
from checks
left join findings on checks.topic = findings.topic
group by all
