-- The script of each shell call, without its here-documents, whose lines are no commands.
--
-- RE2 has no back-references, so each round takes out the documents of one marker, an outer one before any in its body.
-- Quotes are not known yet: a quoted `<<X` is taken for one if a later line is just X.
--
-- grain: tool_call_id

with recursive rounds as (
    select
        tool_call_id,
        session_id,
        replace(target, chr(13), '') as script,
        []::varchar[] as tried,
        nullif(regexp_extract(script, '<<-?[ \t]*[''"\\]?(\w[\w-]*)', 1), '') as marker
    from tool_calls
    where tool_action = 'run'
    union all
    select
        tool_call_id,
        session_id,
        regexp_replace(
            script,
            '(?m)<<-?[ \t]*[''"\\]?' || marker || '\b[''"]?((?:\\\n|.)*)\n(?s:.*?)^\t*' || marker || '($|[)''"])',
            ' \1\2',
            'g'
        ) as rest,
        list_append(tried, marker) as now_tried,
        -- The bound keeps a script that is full of shifts from being searched once for each.
        case
            when len(tried) < 20 then nullif(regexp_extract(
                regexp_replace(rest, '<<-?[ \t]*[''"\\]?(?:' || array_to_string(now_tried, '|') || ')\b', '', 'g'),
                '<<-?[ \t]*[''"\\]?(\w[\w-]*)',
                1
            ), '')
        end as next_marker
    from rounds
    where marker is not null
)

select
    tool_call_id,
    session_id,
    script
from rounds
where marker is null
