-- The 500 sources that were heard from longest ago.

select
    left(source, 100) as source,
    last_ts::date as last_day,
    days_behind,
    exported_on,
    count(*) over () as sources
from source_freshness
order by last_ts asc nulls first, source asc
limit 500
