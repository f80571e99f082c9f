-- The rows whose key another row has too. Hashes keep this small, and a chance match costs only a closer look.
-- Sorting them takes less time than grouping, since nearly all are distinct.

select copy_id
from copies
qualify key_hash = lag(key_hash) over (order by key_hash) or key_hash = lead(key_hash) over (order by key_hash)
