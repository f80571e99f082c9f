-- The days that periods are made of.

select distinct day
from _activity
where day is not null
order by day
