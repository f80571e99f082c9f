-- For rows that are the same wherever they are. One export's rows stay together, even where it has several of a key.

select *
from copies
qualify rank() over (partition by row_key order by stored_at, source, export_number) = 1
