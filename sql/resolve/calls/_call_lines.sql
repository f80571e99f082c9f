-- Each line's account of a call, repeats and copies included.
--
-- grain: file_id, byte_offset, call_index

with cuts as (
    select distinct
        file_id,
        (detail ->> 'response_offset')::bigint as byte_offset
    from stored.notes
    where kind = 'stream_cut'
)

select
    lines.* exclude (call_key) replace (
        lines.input_tokens - coalesce(earlier.input_tokens, 0) as input_tokens,
        lines.output_tokens - coalesce(earlier.output_tokens, 0) as output_tokens,
        lines.cache_read_tokens - coalesce(earlier.cache_read_tokens, 0) as cache_read_tokens,
        lines.cache_write_5m_tokens - coalesce(earlier.cache_write_tokens, 0) as cache_write_5m_tokens
    ),
    coalesce(gateway.call_key, lines.call_key) as call_key,
    gateway.distinction,
    threads.is_capture and clients.has_placeholder_counts is true as is_placeholder,
    threads.position + lines.byte_offset as position,
    cuts.file_id is not null as is_cut,
    earlier.may_include_parent is true as may_include_parent,
    lines.input_tokens + lines.output_tokens + lines.cache_read_tokens
    + lines.cache_write_5m_tokens + lines.cache_write_1h_tokens as total_tokens
from stored.calls as lines
inner join _threads as threads on lines.thread_key = threads.thread_key
left join stored.clients as clients on threads.client = clients.client
left join _gateway_lines as gateway on lines.file_id = gateway.file_id and lines.byte_offset = gateway.byte_offset
left join cuts on lines.file_id = cuts.file_id and lines.byte_offset = cuts.byte_offset
left join _running_totals as earlier on lines.file_id = earlier.file_id and lines.byte_offset = earlier.byte_offset
