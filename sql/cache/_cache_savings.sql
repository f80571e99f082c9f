-- Each call in scope, with what caching saved on it: the discount on reads, less the premium on writes.
--
-- grain: call_key, call_index

select
    *,
    cache_read_tokens * (input_rate - cache_read_rate)
    - cache_write_5m_tokens * (cache_write_5m_rate - input_rate)
    - cache_write_1h_tokens * (cache_write_1h_rate - input_rate) as saved_usd
from _usage
where _in_scope(source, project, session_id, ts)
