-- When did a thread pay to write again what it had already cached, and why?
--
-- Each response is compared with the one before it in its thread. What that call read or wrote, and this one did not
-- read, is lost; the rewritten tokens are as many of those as this call wrote. After a compaction they include the
-- summary. A context that only shrank is no miss: the call still read a prefix, wrote less than half of what it lost,
-- and neither a compaction nor the API says otherwise.
--
-- The cause is the API's own where it gave one, such as tools_changed, system_changed or messages_changed. Otherwise
-- it is the first that fits of model_changed, compaction, expiry (a gap longer than the 5 minutes or the hour that the
-- thread last wrote for), client_upgrade, tools_changed and system_changed (where the log shows both requests), minor
-- (under 2,000 tokens), effort_changed, speed_changed, microcompaction, tools_loaded, resume, interrupt, api_error,
-- editor_context, notification and unknown. cache_miss_causes says what each means,
-- and cache_miss_evidence how often a miss follows it.
--
-- These are Anthropic's rules, so only the clients with has_cache_rules are here.
--
-- main: ts, cause, extra_cost_usd, rewritten_tokens, session_id
-- grain: file_id, byte_offset
-- exports: session_id, cause, model, project, agent_id, message_id, call_id
-- column ts: When the call was logged.
-- columns: session_id
-- column cause: Why the cache was missed.
-- column rewritten_tokens: Tokens written although the thread's previous call had them cached.
-- column extra_cost_usd: Those tokens at this call's write price less its read price. Null if the model has no price.
-- column gap_ms: The time since the thread's previous call. Null in older captures.
-- columns: model, project, agent_id
-- column message_id: The API's id for the response.
-- column file_id: The file that the call was read from. With byte_offset, it joins to usage and events.
-- columns: byte_offset
-- column call_id: The model call. It joins to usage.
-- column changed: The tools that came, went or changed since the request before, and whether the system prompt did.
--   Null if none did, or if no log says, as before Claude Code 2.1.305.

select
    ts,
    session_id,
    cache_miss_cause as cause,
    rewritten_tokens,
    rewritten_tokens * (
        (cache_write_5m_tokens * cache_write_5m_rate + cache_write_1h_tokens * cache_write_1h_rate) / cache_write_tokens
        - cache_read_rate
    ) as extra_cost_usd,
    gap_ms,
    model,
    project,
    agent_id,
    message_id,
    file_id,
    byte_offset,
    call_id,
    request_change as changed
from usage
where rewritten_tokens > 0
order by ts, session_id, position
