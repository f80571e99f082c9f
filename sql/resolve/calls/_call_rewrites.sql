-- Each call, with what it wrote again of its thread's cache, and why. The cause is null where it wrote none.
--
-- grain: call_key, call_index

with losses as (
    select
        *,
        greatest(cached_before_tokens - cache_read_tokens, 0) as lost_tokens,
        -- These two only say that the API could not compare the requests.
        case
            when cache_miss_reason not in ('unavailable', 'previous_message_not_found') then cache_miss_reason
        end as api_cause
    from _cache_events
),

rewrites as (
    select
        *,
        case
            -- A conversation that was wound back reads a shorter prefix, and the little that it writes is new.
            when
                context_tokens < cached_before_tokens
                and cache_read_tokens > 0
                and cache_write_tokens * 2 < lost_tokens
                and not is_after_compaction
                and api_cause is null
                then 0
            else least(lost_tokens, cache_write_tokens)
        end as rewritten_tokens
    from losses
)

select
    * exclude (lost_tokens, api_cause),
    case
        when rewritten_tokens = 0 then null
        when api_cause is not null then api_cause
        when
            cache_event
            in ('model_changed', 'compaction', 'expiry', 'client_upgrade', 'tools_changed', 'system_changed')
            then cache_event
        -- A few hundred tokens are rewritten after all sorts of things, so no event is blamed for them.
        when rewritten_tokens < 2000 then 'minor'
        else coalesce(cache_event, 'unknown')
    end as cause
from rewrites
