-- The blocks that hold a text, each with what stands around its first match.
--
-- The variable text_pattern is the text as a regular expression. json_pattern is the same as JSON would write it, so
-- that only the tool inputs which may match are decoded. Text is only ever on the streamed side of a join.
--
-- grain: file_id, byte_offset, block_number

with blocks as (
    select
        * exclude (thread_key, call_key, block_type, role),
        case when block_type = 'thinking' then 'thinking' when role = 'assistant' then 'answer' end as kind,
        regexp_matches(text, getvariable('text_pattern')) as may_match
    from _texts
    union all by name
    select
        * exclude (thread_key, call_key, step_offset, mcp_server, mcp_tool, input),
        'tool_input' as kind,
        array_to_string(
            list_transform(
                list_filter(json_extract(input, '$.**'), lambda part: json_type(part) not in ('OBJECT', 'ARRAY')),
                lambda part: json_extract_string(part, '$')
            ),
            chr(10)
        ) as text,
        regexp_matches(input::varchar, getvariable('json_pattern')) as may_match
    from _tool_uses
    union all by name
    select
        * exclude (thread_key, outcome, result_chars),
        'tool_result' as kind,
        regexp_matches(text, getvariable('text_pattern')) as may_match
    from _tool_results
),

located as (
    select
        * exclude (may_match),
        -- As two filters, the cheap test would not be sure to run first.
        case when may_match then length(regexp_extract(text, '(?s)^.*?' || getvariable('text_pattern'))) end
            as match_end
    from blocks
    where _in_scope(source, project, session_id, ts)
),

excerpts as (
    select
        * exclude (text, match_end, tool_use_id),
        regexp_extract(text, getvariable('text_pattern')) as matched,
        right(left(text, match_end - length(matched)), 120) as text_before,
        substring(text, match_end + 1, 200) as text_after
    from located
    where match_end > 0
)

select
    excerpts.* exclude (kind, tool_key),
    coalesce(excerpts.kind, said.kind, 'tool_result') as kind
from excerpts
left join _user_messages as said on excerpts.file_id = said.file_id and excerpts.byte_offset = said.byte_offset
order by excerpts.ts desc nulls last, excerpts.position desc, excerpts.block_number desc
