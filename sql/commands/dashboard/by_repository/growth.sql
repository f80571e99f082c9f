-- The contexts of the threads in _peaks, as points of a call's number, its tokens, and 1 if a compaction came before.
--
-- Each thread is cut into 40 stretches. The highest and lowest call of each keep the line's shape, however long it is.
-- Each period's own peak, first call and last call are kept too.

with marked as (
    select
        thread_id,
        flatten(list([peak_call, first_call, last_call])) as calls
    from _peaks
    group by all
),

stretches as (
    select
        usage.thread_id,
        usage.call_number,
        usage.context_tokens,
        usage.is_after_compaction,
        list_contains(marked.calls, usage.call_number) as is_marked,
        ntile(40) over (partition by usage.thread_id order by usage.call_number) as stretch
    from usage
    inner join marked on usage.thread_id = marked.thread_id
    where usage.call_number is not null
),

thinned as (
    select *
    from stretches
    window alike as (partition by thread_id, stretch, is_after_compaction)
    qualify is_marked or row_number() over (alike order by context_tokens, call_number) in (1, count(*) over alike)
)

select
    shown.place,
    thinned.thread_id,
    list([thinned.call_number, thinned.context_tokens, thinned.is_after_compaction::int] order by thinned.call_number)
        as points
from thinned
inner join (select distinct place, thread_id from _peaks) as shown on thinned.thread_id = shown.thread_id
group by all
order by thinned.thread_id
