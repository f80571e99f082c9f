-- The first six additions of each of the latest six versions that added anything, shared out among the clients.

with added as (
    select
        *,
        dense_rank() over (partition by client order by version_order desc) as age
    from version_changes
    where change = 'added'
)

select
    client,
    left(version, 40) as version,
    what as subject,
    left(name, 60) as name,
    count(*) over (partition by client, age) as additions
from added
qualify
    dense_rank() over (order by age, client) <= 6
    and row_number() over (partition by client, age order by what desc, name asc) <= 6
order by client asc, age asc, what desc, name asc
