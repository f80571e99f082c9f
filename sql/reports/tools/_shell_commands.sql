-- Each simple command of each script, as words with single blanks between them, without redirections.
--
-- A quoted blank or operator has become a `*`, and a substitution a `$`. A function's definition is `function NAME`.
-- Most scripts have no test, function or pattern, so each is first looked for in a cheaper way.
--
-- grain: script_id, script_key, place

with outlines as (
    select
        * exclude (pieces),
        array_to_string(list_transform(pieces, lambda piece: case
            when regexp_matches(piece, '^(?:#|\\\n|<<[^<])') then ''
            when starts_with(piece, '\') then regexp_replace(piece[2:], '\W', '*')
            when regexp_matches(piece, '^(?:[`\x01]|[$<>(]\()') then '$'
            when starts_with(piece, '=(') then '=*'
            when starts_with(piece, '${') then regexp_replace(piece, '[\s;&|()<>=/]', '*', 'g')
            when not regexp_matches(piece, '^\$?[''"]') then piece
            when strlen(piece) > 200 then '*' -- No program has such a name.
            else regexp_replace(
                replace(regexp_replace(piece, '^\$?.|[''"]$', '', 'g'), '\', '/'), '[\s;&|()<>=\[\]]|^$', '*', 'g'
            )
        end), '') as outline
    from _shell_pieces
),

-- Now that every operator is a real one, take out those that do not start a command.
cleared as (
    select
        * exclude (outline),
        case
            when contains(outline, '[[') then regexp_replace(outline, '\[\[\s[^\]]*(?:\][^\]]+)*\]\]', 'test', 'g')
            else outline
        end as without_tests,
        regexp_replace(without_tests, '(?:\b\d+|&)?[<>]+[&|]?[ \t]*[^\s;&|()<>]*', ' ', 'g') as without_redirections,
        case
            when regexp_matches(without_redirections, '\(\)|function')
                then regexp_replace(
                    without_redirections, '([\w:.-]+)[ \t]*\(\)|\bfunction +([\w:.-]+) *\{', ';function \1\2;', 'g'
                )
            else without_redirections
        end as with_functions,
        case
            when regexp_matches(with_functions, 'case|;[;&]|-exec')
                then regexp_replace(
                    with_functions, '(?:\bcase\s+\S+\s+in\s|;;&?|;&)\s*\(?[^();\n]*\)|\s-exec(?:dir)?\s', ';', 'g'
                )
            else with_functions
        end as without_patterns,
        regexp_extract_all(
            regexp_replace(without_patterns, '[ \t]{2,}|\t', ' ', 'g'), '[;&|()\s]*[^;&|()\s][^;&|()\n]*'
        ) as commands
    from outlines
),

joined as (
    select
        script_id,
        script_key,
        is_outermost,
        generate_subscripts(commands, 1) as place,
        unnest(commands) as with_operator
    from cleared
)

select
    * exclude (with_operator),
    rtrim(ltrim(with_operator, ';&|() ' || chr(10))) as command,
    case
        when contains(with_operator, '&&') or starts_with(command, 'do ') then '&&' -- A loop's body follows its head.
        when contains(with_operator, '|') and not contains(with_operator, '||') then '|'
        else ';'
    end as operator
from joined
