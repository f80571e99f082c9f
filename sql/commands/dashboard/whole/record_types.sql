-- The eight commonest types of record.

select
    left(type, 100) as type,
    records,
    share,
    count(*) over () as all_types
from coverage_types
order by records desc, type asc
limit 8
