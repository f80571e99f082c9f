-- The keys that several rows have, with the files that hold them. A chance match costs only a closer look.
--
-- A key's hash and its file's number share one integer, since sorting those is the quickest way to find repeats.
with in_order as (
    select (key_hash << 20) + file_number as packed
    from copies
    order by packed
),

pairs as (
    select
        packed,
        lag(packed) over () as previous
    from in_order
)

select
    packed >> 20 as key_hash,
    [packed & 1048575, previous & 1048575] as file_numbers
from pairs
where packed >> 20 = previous >> 20
