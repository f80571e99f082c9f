-- For each line whose counts are its thread's running total, the part that earlier lines had reported.
--
-- Such lines have no time, and each run of a thread can be in a file of its own, so their size gives their order.
--
-- grain: file_id, byte_offset

with totals as (
    select
        notes.file_id,
        notes.byte_offset,
        (notes.detail ->> [
            '$.input_tokens', '$.output_tokens', '$.cache_read_tokens', '$.cache_write_tokens'
        ])::bigint[] as counts,
        lag(counts) over (
            partition by threads.session_id order by list_sum(counts), threads.position, notes.byte_offset
        ) as earlier
    from stored.notes as notes
    inner join _threads as threads on notes.thread_key = threads.thread_key
    where notes.kind = 'run' and (notes.detail ->> 'is_running_total') = 'true'
)

select
    file_id,
    byte_offset,
    earlier[1] as input_tokens,
    earlier[2] as output_tokens,
    earlier[3] as cache_read_tokens,
    earlier[4] as cache_write_tokens
from totals
-- A count that fell shows that the total started again.
where counts[1] >= earlier[1] and counts[2] >= earlier[2] and counts[3] >= earlier[3] and counts[4] >= earlier[4]
