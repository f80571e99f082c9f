-- Each call once, synthetic ones too. It is placed by its first line, and counted by the line with the most tokens.
--
-- grain: call_key, call_index

with weighed as (
    select
        *,
        -- A capture's counts are placeholders, so any transcript outweighs it. The position breaks ties.
        case
            when is_placeholder then total_tokens
            else total_tokens + (1::bigint << 50)
        end::hugeint * (1::hugeint << 63) - position
            as weight
    from _call_lines
),

calls as (
    select
        call_key,
        call_index,
        min(position) as first_position,
        arg_min(thread_key, position) as thread_key,
        arg_min(byte_offset, position) as byte_offset,
        -- A client may say only afterwards that a call wrote a compaction, and which turn that was for.
        arg_min(step_offset, (call_type != 'compaction', position)) as step_offset,
        arg_min(call_type, (call_type != 'compaction', position)) as call_type,
        arg_min(ts, position) as ts,
        arg_min(message_id, position) as message_id,
        arg_min(request_id, position) as request_id,
        any_value(distinction) as distinction,
        arg_min(git_branch, position) as git_branch,
        arg_min(version, position) as version,
        arg_min(columns(['cache_miss_reason', 'effort', 'shape_key']), position),
        arg_min(skill, position) as attributed_skill,
        arg_min(mcp_server, position) as attributed_mcp_server,
        arg_min(plugin, position) as attributed_plugin,
        arg_max(stop_reason, weight) as stop_reason,
        arg_max(model, weight) as model,
        arg_max(canonical_model, weight) as canonical_model,
        arg_max(region, weight) as region,
        bool_or(is_fast) as is_fast,
        bool_or(may_include_parent) as may_include_parent,
        arg_max(input_tokens, weight) as input_tokens,
        arg_max(output_tokens, weight) as output_tokens,
        arg_max(cache_read_tokens, weight) as cache_read_tokens,
        arg_max(cache_write_5m_tokens, weight) as cache_write_5m_tokens,
        arg_max(cache_write_1h_tokens, weight) as cache_write_1h_tokens,
        arg_max(columns(['other_pass_tokens', 'later_read_tokens']), weight),
        max(web_searches) as web_searches,
        -- Only a line with a stop reason shows a refusal. A copy of it may have lost its counts.
        coalesce(bool_or(is_billed) filter (where weighed.stop_reason is not null or call_index > 0), true)
            as is_billed,
        bool_or(has_impossible_count) as has_impossible_count,
        bool_or(
            weighed.stop_reason is not null
            and not is_placeholder
            and total_tokens > 0
            and not weighed.has_impossible_count
        )
        and not bool_or(is_cut) as output_is_final
    from weighed
    group by call_key, call_index
)

select
    calls.* exclude (first_position, distinction, other_pass_tokens),
    'c' || left(md5(concat_ws(
        ' ',
        coalesce(calls.message_id, calls.request_id, calls.call_key::varchar),
        calls.distinction,
        nullif(calls.call_index, 0)
    )), 20) as call_id,
    calls.first_position as position,
    threads.file_id,
    threads.thread_id,
    threads.session_id,
    threads.agent_id,
    threads.is_capture,
    calls.cache_write_5m_tokens + calls.cache_write_1h_tokens as cache_write_tokens,
    greatest(calls.input_tokens + calls.cache_read_tokens + cache_write_tokens - calls.other_pass_tokens, 0)
        as context_tokens
from calls
inner join _threads as threads on calls.thread_key = threads.thread_key
