-- The first six additions of each of the latest six client versions that added anything.

select
    version,
    what,
    name,
    count(*) over (partition by version) as additions
from version_changes
where change = 'added'
qualify
    dense_rank() over (order by version_order desc) <= 6
    and row_number() over (partition by version order by what desc, name asc) <= 6
order by version_order desc, what desc, name asc
