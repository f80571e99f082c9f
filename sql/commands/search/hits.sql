-- The blocks that hold every word.
--
-- search.py defines the macros. `may_match` also takes a word as JSON would write it, so that only the tool inputs
-- which may match are decoded.

with blocks as (
    select
        ts,
        source,
        project,
        session_id,
        agent_id,
        case
            when block_type = 'tool_use' then 'tool_input'
            when block_type = 'thinking' then 'thinking'
            when role = 'assistant' then 'answer'
            else content_blocks.kind
        end as kind,
        case when block_type = 'tool_use' then content_blocks.tool_name end as tool_name,
        file_id,
        byte_offset,
        position,
        block_index,
        case
            when block_type = 'tool_use'
                then array_to_string(
                    list_transform(
                        list_filter(
                            json_extract(content_blocks.text, '$.**'),
                            lambda part: json_type(part) not in ('OBJECT', 'ARRAY')
                        ),
                        lambda part: json_extract_string(part, '$')
                    ),
                    chr(10)
                )
            else content_blocks.text
        end as text
    from content_blocks
    where may_match(content_blocks.text)
    union all by name
    select
        ts,
        source,
        project,
        session_id,
        kind,
        file_id,
        byte_offset,
        text
    from session_texts
    where may_match(text)
)

select *
from blocks
where is_wanted(kind) and has_every_word(text)
