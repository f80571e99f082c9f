-- Each billed call beside the one before it in its thread.
--
-- Only responses that report a prompt are steps of a conversation. Other calls are here with no call_number, and
-- are compared with nothing.
--
-- grain: call_key, call_index

with timeline as (
    select
        call_key,
        call_index,
        thread_id,
        position,
        ts,
        canonical_model,
        version,
        effort,
        is_fast,
        cache_miss_reason,
        shape_key,
        context_tokens,
        -- A later pass over the prompt reads what the first one found or wrote.
        cache_read_tokens - later_read_tokens as cache_read_tokens,
        cache_write_tokens,
        cache_write_5m_tokens,
        cache_write_1h_tokens,
        call_type = 'response' and context_tokens > 0 as is_step
    from _calls
    where call_type != 'synthetic'
    union all by name
    select
        thread_id,
        position,
        true as is_compaction
    from _notes
    where kind = 'compaction'
),

counted as (
    select
        *,
        count(is_compaction) over (partition by thread_id order by position) as compactions_before
    from timeline
    qualify is_compaction is null
)

select
    * exclude (is_compaction, is_step),
    case when is_step then row_number() over thread end as call_number,
    is_step and compactions_before > lag(compactions_before, 1, 0) over thread as is_after_compaction,
    case when is_step then lag(least(cache_read_tokens + cache_write_tokens, context_tokens)) over thread end
        as cached_before_tokens,
    case when is_step then epoch_ms(ts) - epoch_ms(lag(ts) over thread) end as gap_ms,
    lag(canonical_model) over thread as previous_model,
    lag(version) over thread as previous_version,
    lag(effort) over thread as previous_effort,
    case when is_step then lag(shape_key) over thread end as previous_shape_key,
    lag(is_fast) over thread as was_fast,
    -- The end of the prompt lives as long as the thread's latest write asked for.
    last_value(case
        when is_step and cache_write_5m_tokens > 0 then 300000
        when is_step and cache_write_1h_tokens > 0 then 3600000
    end ignore nulls) over (thread rows between unbounded preceding and 1 preceding) as lifetime_ms
from counted
window thread as (partition by thread_id, is_step order by position)
