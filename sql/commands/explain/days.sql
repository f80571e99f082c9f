select
    ts::date as day,
    count(*) as calls
from usage
group by day
order by day
