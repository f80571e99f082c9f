select
    ts::date as day,
    count(*) as calls,
    sum(cost_usd) as cost_usd
from usage
group by day
order by day
