-- A key of its own for each call, where a gateway gave several calls one message id and no request id.
--
-- Such calls differ in their requestRef or in their prompt counts. A line that lacks either takes it from its
-- neighbours in the same step, or from its copies.
--
-- grain: file_id, byte_offset
-- reuse: Nearly always empty, and joined to every table of response lines.

with anonymous as (
    select
        file_id,
        byte_offset,
        thread_key,
        ts,
        call_key,
        step_offset,
        request_ref,
        case
            when input_tokens + cache_read_tokens + cache_write_5m_tokens + cache_write_1h_tokens > 0
                then [input_tokens, cache_read_tokens, cache_write_5m_tokens + cache_write_1h_tokens]
        end as counts
    from stored.calls
    where request_id is null and call_type = 'response'
),

shared_ids as (
    select call_key
    from anonymous
    group by all
    having min(counts) != max(counts) or min(request_ref) != max(request_ref)
),

within_steps as (
    select
        anonymous.* exclude (counts),
        min(anonymous.ts) over step as step_ts,
        coalesce(
            anonymous.counts,
            case when anonymous.request_ref is not null then max(anonymous.counts) over request end,
            max(anonymous.counts) over step
        ) as counts
    from anonymous
    inner join shared_ids on anonymous.call_key = shared_ids.call_key
    window
        request as (partition by anonymous.call_key, anonymous.request_ref),
        step as (partition by anonymous.call_key, anonymous.thread_key, anonymous.step_offset, anonymous.request_ref)
),

-- A fork can copy a line with its counts zeroed.
with_counts as (
    select
        * exclude (counts),
        coalesce(counts, case
            when ts is null then null
            else max(counts) over (partition by call_key, ts, request_ref)
        end) as counts
    from within_steps
),

with_refs as (
    select
        * exclude (request_ref),
        coalesce(
            request_ref,
            min(request_ref) over (partition by call_key, counts, ts),
            min(request_ref) over (partition by call_key, counts)
        ) as request_ref
    from with_counts
)

select
    file_id,
    byte_offset,
    -- A call with only zeros is known by its time.
    (hash(call_key, counts, request_ref, case
        when counts is null and request_ref is null then step_ts
    end) >> 1)::bigint
        as call_key
from with_refs
