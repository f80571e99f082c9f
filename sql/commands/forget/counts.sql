-- A digest of what the figures are made of, in the parts of one generation. It is the same however they are cut.

select
    (
        select sum(distinct hash(file_id, byte_offset, ts, status, type, subtype)) from events
        where status != 'filler'  -- The rest of an oversized line is cut wherever a load ends.
    ) as lines,
    (select sum(distinct hash(file_id, session_id, agent_id)) from threads) as threads,
    (
        select
            sum(distinct hash(
                file_id, byte_offset, call_index, message_id, request_id, stop_reason, canonical_model, is_fast,
                region, input_tokens, output_tokens, cache_read_tokens, cache_write_5m_tokens, cache_write_1h_tokens,
                web_searches
            ))
        from calls
    ) as calls,
    (select sum(distinct hash(file_id, byte_offset, kind, uuid)) from user_lines) as messages,
    (select sum(distinct hash(file_id, byte_offset, tool_use_id, tool_kind)) from tool_uses) as tool_uses,
    (select sum(distinct hash(file_id, byte_offset, tool_use_id, outcome)) from tool_results) as tool_results
