-- Each call, with its turn, its commit, its pull request and what it did to its thread's cache.
--
-- grain: call_id

with linked as (
    select
        calls.call_key,
        calls.call_index,
        spans.pull_request
    from (select * from _calls where session_id in (select session_id from _pull_request_spans)) as calls
    asof inner join _pull_request_spans as spans
        on calls.session_id = spans.session_id and coalesce(epoch_us(calls.ts), (1::bigint << 62) + 1) > spans.after_us
)

select
    calls.* exclude (
        call_key, thread_key, step_offset, position, place, cache_miss_reason, later_read_tokens, shape_key
    ),
    greatest(estimates.tokens - calls.output_tokens, 0) as unlogged_output_tokens,
    calls.place + calls.byte_offset as position,
    turns.turn_id,
    turns.agent_type,
    linked.pull_request,
    commits.commit_id,
    steps.call_number,
    steps.compactions_before,
    steps.is_after_compaction,
    steps.gap_ms,
    steps.request_change,
    case when clients.has_cache_rules then steps.lifetime_ms::bigint end as cache_lifetime_ms,
    case when clients.has_cache_rules then steps.rewritten_tokens else 0 end as rewritten_tokens,
    case when clients.has_cache_rules then steps.cause end as cache_miss_cause,
    case when clients.has_cache_rules then steps.cache_event end as cache_event
from _spending as calls
inner join _call_rewrites as steps on calls.call_key = steps.call_key and calls.call_index = steps.call_index
left join _output_estimates as estimates on calls.call_key = estimates.call_key and calls.call_index = 0
left join _step_turns as turns on calls.thread_key = turns.thread_key and calls.step_offset = turns.step_offset
left join stored.clients as clients on calls.client = clients.client
left join _call_commits as commits on calls.call_key = commits.call_key and calls.call_index = commits.call_index
left join linked on calls.call_key = linked.call_key and calls.call_index = linked.call_index
