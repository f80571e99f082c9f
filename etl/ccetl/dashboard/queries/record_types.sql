-- The ten commonest types of record.

select
    coalesce(type, 'no type') as name,
    records,
    share,
    count(*) over () as all_types
from coverage_types
order by records desc, name asc
limit 10
