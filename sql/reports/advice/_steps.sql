-- Claude Code's responses, with what each paid for a token that was in its thread's context before, and for a new one.
--
-- grain: call_id

select
    *,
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
where client = 'claude-code' and call_number is not null
