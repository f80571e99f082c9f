-- For each line whose counts are its thread's running total, the part that was spent before its own run.
--
-- Such lines have no time, and each run of a thread can be in a file of its own, so their size gives their order.
-- A fork's total starts from its parent's, and only the fork's own log says that it is one.
--
-- grain: file_id, byte_offset

with logged_sessions as (
    select distinct session_id
    from _threads
    where not is_capture
),

totals as (
    select
        notes.file_id,
        notes.byte_offset,
        notes.kind,
        logged_sessions.session_id is not null as has_own_log,
        (notes.detail ->> [
            '$.input_tokens', '$.output_tokens', '$.cache_read_tokens', '$.cache_write_tokens'
        ])::bigint[] as counts,
        lag(counts) over (
            partition by threads.session_id
            order by list_sum(counts), notes.kind != 'run', threads.position, notes.byte_offset
        ) as earlier,
        -- A count that fell shows that the total started again.
        counts[1] >= earlier[1] and counts[2] >= earlier[2] and counts[3] >= earlier[3] and counts[4] >= earlier[4]
            as has_grown
    from stored.notes as notes
    inner join _threads as threads on notes.thread_key = threads.thread_key
    left join logged_sessions on threads.session_id = logged_sessions.session_id
    where notes.kind = 'starting_total' or (notes.kind = 'run' and (notes.detail ->> 'is_running_total') = 'true')
)

select
    file_id,
    byte_offset,
    case when has_grown then earlier[1] end as input_tokens,
    case when has_grown then earlier[2] end as output_tokens,
    case when has_grown then earlier[3] end as cache_read_tokens,
    case when has_grown then earlier[4] end as cache_write_tokens,
    earlier is null and not has_own_log as may_include_parent
from totals
where kind = 'run'
