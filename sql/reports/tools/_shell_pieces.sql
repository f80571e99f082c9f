-- Each script cut into comments, escapes, quotations, substitutions and the plain text between them.
--
-- What $(...), <(...), backticks and `sh -c` hold is cut again, as a script of its own. Double quotes, arrays and
-- expansions are searched only for substitutions. The byte 1 marks a quotation that a shell is told to run.
--
-- grain: script_id, script_key

with recursive cuts as (
    select
        script_id,
        0::ubigint as script_key,
        0 as depth,
        false as is_script,
        ['$(' || script || ')'] as pieces
    from _shell_scripts
    union all
    select * exclude (inside, marked, layer, brackets, substitution, any_piece)
    from (
        select
            script_id,
            hash(script_key, place, depth) as inner_key,
            depth + 1 as inner_depth,
            not regexp_matches(piece, '^(?:"|=\(|\$\{|\$\(\()') or depth = 0 as is_script,
            case
                when starts_with(piece, '`') then piece[2:-2]
                when starts_with(piece, chr(1) || '"') then regexp_replace(piece[3:-2], '\\([$`"\\])', '\1', 'g')
                else piece[3:-2]
            end as inside,
            regexp_replace(inside, '(\b(?:ba|z|da)?sh(?: +-\w+)* +-\w*c +)([''"])', '\1' || chr(1) || '\2', 'g')
                as marked,
            -- The patterns are constants, so each is compiled once. RE2 cannot count, so brackets nest four deep.
            '\((?:\\.|\s#[^\n]*|''[^'']*''|"(?:\\.|\$@|[^"\\])*"|@|[^()''"\\])*\)' as layer,
            replace(layer, '@', replace(layer, '@', replace(layer, '@', '\([^()]*\)'))) as brackets,
            '\$' || brackets || '|`(?:\\.|[^`\\])*`?' as substitution,
            concat_ws(
                '|',
                '(?:[\w/.:-]#+|[^''"\\`$<>(#=\x01])+',
                '#[^\n]*',
                '\\.',
                '\x01?(?:''[^'']*''?|"(?:\\.|' || substitution || '|[^"\\])*"?)',
                '\$''(?:\\.|[^''\\])*''',
                substitution,
                '[<>=]' || brackets,
                '\(' || brackets || '\)',
                '\$\{[^{}]*\}|[$=]#|<<<',
                '<<-?[ \t]*[''"\\]?\w.*', -- A here-document that never ends.
                '.'
            ) as any_piece,
            case
                when is_script then regexp_extract_all(marked, '(?s)' || any_piece)
                else regexp_extract_all(piece[2:], '(?s)\\.|' || substitution)
            end as pieces
        from (
            select
                * exclude (pieces, is_script),
                unnest(pieces) as piece,
                generate_subscripts(pieces, 1) as place
            from cuts
            where depth < 12
        ) as outer_pieces
        where regexp_matches(piece, '(?s)^(?:[`\x01]|[$<>]\(|(?:"|=\(|\$\{).*(?:`|\$\())')
    ) as inner_cuts
)

select
    script_id,
    script_key,
    depth = 1 as is_outermost,
    pieces
from cuts
where is_script
