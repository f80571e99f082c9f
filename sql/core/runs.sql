-- How did each `claude -p` run end, by the client's own account?
--
-- These figures are a cross-check. Never add them to usage, which already holds the same calls.
--
-- grain: file_id, byte_offset
-- column file_id: The capture that the result was read from.
-- column byte_offset: Where the result starts in that file.
-- column source: The machine that the capture is from.
-- column project: The directory that the session started in.
-- column session_id: The session.
-- column ts: When the result was written. Null in older captures.
-- column subtype: success, or the kind of failure.
-- column is_error: Whether the run failed.
-- column duration_ms: How long it took.
-- column num_turns: The round trips that the client counted.
-- column input_tokens: Uncached prompt tokens of this turn's main thread.
-- column output_tokens: Its output tokens.
-- column cache_read_tokens: Its prompt tokens read from the cache.
-- column cache_write_tokens: Its prompt tokens written to the cache.
-- column cost_usd: This result's own share of the client's running total. It can be summed.
-- column running_cost_usd: That running total, which can carry over resumes and forks.
-- column result: The final answer.

-- Copies are included here, since the result before this one may be credited to another file.
with totals as (
    select
        file_id,
        byte_offset,
        (detail ->> 'running_cost_usd')::double as running_cost_usd,
        lag(running_cost_usd) over (partition by thread_key order by byte_offset) as earlier_cost_usd
    from stored.notes
    where kind = 'run' and running_cost_usd is not null
),

results as (
    select
        notes.*,
        totals.running_cost_usd,
        totals.earlier_cost_usd
    from _notes as notes
    left join totals on notes.file_id = totals.file_id and notes.byte_offset = totals.byte_offset
    where notes.kind = 'run'
)

select
    file_id,
    byte_offset,
    source,
    project,
    session_id,
    ts,
    detail ->> 'subtype' as subtype,
    (detail ->> 'is_error')::boolean as is_error,
    (detail ->> 'duration_ms')::bigint as duration_ms,
    (detail ->> 'num_turns')::bigint as num_turns,
    (detail ->> 'input_tokens')::bigint as input_tokens,
    (detail ->> 'output_tokens')::bigint as output_tokens,
    (detail ->> 'cache_read_tokens')::bigint as cache_read_tokens,
    (detail ->> 'cache_write_tokens')::bigint as cache_write_tokens,
    coalesce(
        (detail ->> 'own_cost_usd')::double,
        -- A total that fell has started again.
        running_cost_usd - case when earlier_cost_usd <= running_cost_usd then earlier_cost_usd else 0 end
    ) as cost_usd,
    running_cost_usd,
    detail ->> 'result' as result
from results
where _in_scope(source, project, session_id, ts)
order by ts, position
