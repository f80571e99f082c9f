-- Claude Code's calls, with what each paid for a token that was in its thread's context before, and for a new one.
--
-- grain: thread_id, position, call_index
-- reused: most advice rests on it.

select
    call_index,
    source,
    session_id,
    thread_id,
    agent_id is null as is_main,
    ts,
    position,
    call_type,
    canonical_model,
    call_number,
    compactions_before,
    is_after_compaction,
    context_tokens,
    input_tokens + cache_write_tokens as written_tokens,
    output_tokens,
    cost_usd,
    output_rate,
    case
        when cache_write_tokens = 0 then input_rate
        else
            (cache_write_5m_tokens * cache_write_5m_rate + cache_write_1h_tokens * cache_write_1h_rate)
            / cache_write_tokens
    end as new_rate,
    case
        when cache_read_tokens + rewritten_tokens = 0 then new_rate
        else
            (cache_read_tokens * cache_read_rate + rewritten_tokens * new_rate) / (cache_read_tokens + rewritten_tokens)
    end as carry_rate
from usage
where client in (select clients.client from clients where clients.has_advice)
