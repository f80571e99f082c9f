-- The names of _places in order, and how many repositories there are in all.

select
    coalesce(list(repository order by place), []) as names,
    (select count(distinct _activity.repository) from _activity) as repositories
from _places
