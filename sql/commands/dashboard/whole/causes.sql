-- What each cause of a cache miss means, and what helps.

select
    left(cause, 100) as cause,
    meaning,
    remedy
from cache_miss_causes
limit 200
