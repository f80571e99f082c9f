-- Each distinct script of the shell calls, without its here-documents, whose lines are no commands.
--
-- RE2 has no back-references, so each round takes out the documents of one marker, an outer one before any in its body.
-- Quotes are not known yet: a quoted `<<X` is taken for one if a later line is just X.
--
-- grain: script_id

with recursive rounds as (
    select
        hash(target) as script_id,
        replace(target, chr(13), '') as script,
        []::varchar[] as tried,
        case
            when contains(script, '<<') then nullif(regexp_extract(script, '<<-?[ \t]*[''"\\]?(\w[\w-]*)', 1), '')
        end as marker
    from (select distinct target from tool_calls where tool_action = 'run') as scripts
    union all
    select
        script_id,
        regexp_replace(
            script,
            '(?m)<<-?[ \t]*[''"\\]?' || marker || '\b[''"]?((?:\\\n|.)*)\n(?s:.*?)^\t*' || marker || '($|[)''"])',
            ' \1\2',
            'g'
        ) as rest,
        list_append(tried, marker) as now_tried,
        -- The bound keeps a script that is full of shifts from being searched once for each.
        case
            when len(tried) < 20 and contains(rest, '<<') then nullif(regexp_extract(
                regexp_replace(rest, '<<-?[ \t]*[''"\\]?(?:' || array_to_string(now_tried, '|') || ')\b', '', 'g'),
                '<<-?[ \t]*[''"\\]?(\w[\w-]*)',
                1
            ), '')
        end as next_marker
    from rounds
    where marker is not null
)

select
    script_id,
    script
from rounds
where marker is null
