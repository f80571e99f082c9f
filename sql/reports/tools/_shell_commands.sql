-- Each simple command of each script, as words with single blanks between them, without redirections.
--
-- A quoted blank or operator has become a `*`, and a substitution a `$`. A function's definition is `function NAME`.
--
-- grain: tool_call_id, script_key, place

with outlines as (
    select
        tool_call_id,
        session_id,
        script_key,
        string_agg(case
            when regexp_matches(piece, '^(?:#|\\\n|<<[^<])') then ''
            when starts_with(piece, '\') then regexp_replace(piece[2:], '\W', '*')
            when regexp_matches(piece, '^(?:[`\x01]|[$<>(]\()') then '$'
            when starts_with(piece, '=(') then '=*'
            when starts_with(piece, '${') then regexp_replace(piece, '[\s;&|()<>=/]', '*', 'g')
            when regexp_matches(piece, '^\$?[''"]')
                then regexp_replace(
                    replace(regexp_replace(piece, '^\$?.|[''"]$', '', 'g'), '\', '/'), '[\s;&|()<>=\[\]]|^$', '*', 'g'
                )
            else piece
        end, '' order by place) as outline
    from _shell_pieces
    group by tool_call_id, session_id, script_key
),

-- Now that every operator is a real one, take out those that do not start a command.
cleared as (
    select
        tool_call_id,
        session_id,
        script_key,
        regexp_replace(outline, '\[\[\s[^\]]*(?:\][^\]]+)*\]\]', 'test', 'g') as without_tests,
        regexp_replace(without_tests, '(?:\b\d+|&)?[<>]+[&|]?[ \t]*[^\s;&|()<>]*', ' ', 'g') as without_redirections,
        regexp_replace(without_redirections, '([\w:.-]+)[ \t]*\(\)|\bfunction +([\w:.-]+) *\{', ';function \1\2;', 'g')
            as with_functions,
        regexp_replace(with_functions, '(?:\bcase\s+\S+\s+in\s|;;&?|;&)\s*\(?[^();\n]*\)|\s-exec(?:dir)?\s', ';', 'g')
            as without_patterns,
        regexp_extract_all(regexp_replace(without_patterns, '[ \t]+', ' ', 'g'), '[^;&|()\s][^;&|()\n]*') as commands
    from outlines
)

select
    tool_call_id,
    session_id,
    script_key,
    generate_subscripts(commands, 1) as place,
    rtrim(unnest(commands)) as command
from cleared
