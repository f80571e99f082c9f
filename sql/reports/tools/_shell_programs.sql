-- The program that each command starts, with the words after it. Built-ins that only prepare or print are asides.
--
-- grain: script_id, script_key, place

with commands as materialized (
    select
        *,
        regexp_extract(command, '^(?:(?:' || concat_ws(
            '|',
            'if|then|elif|else|while|until|do|[!{]',
            '\w+(?:\[\S*\])?\+?=\S*',
            '(?:\S*/)?(?:' || concat_ws(
                '|',
                '(?:sudo|doas)(?: -[CDghpRrTu] \S+| -\S+)*',
                'env(?: -[Cu] \S+| -\S*)*',
                'time(?: -[fo] \S+| -\S+)*',
                'g?timeout(?: -[ks] \S+| -\S+)* \S+',
                'xargs(?: -[adEIJLnPs] \S+| -\S+)*',
                '(?:nice|watch)(?: -n \S+| -\S+)*',
                'stdbuf(?: -[eio] \S+| -\S+)*',
                '(?:nohup|setsid|exec)(?: -\S+)*',
                'command|builtin'
            ) || ')'
        ) || ') )*(\d*[^\s\d-]\S*)', 1) as word
    from _shell_commands
),

-- A variable with one value, or a function.
definitions as (
    select
        script_id,
        regexp_extract(command, '^(?:function |(?:export |local |readonly )?)([\w:.-]+)', 1) as name,
        bool_or(starts_with(command, 'function ')) as is_function,
        case
            when count(distinct command) = 1 then regexp_extract(min(command), '=([\w./~][^\s*]*|\$\S*/[^\s*]+)', 1)
        end as value
    from commands
    where regexp_matches(command, '^function |^(?:export |local |readonly )?\w+=\S*$')
    group by script_id, name
),

named as (
    select
        commands.*,
        parse_filename(coalesce(nullif(definitions.value, ''), commands.word), 'forward_slash') as name
    from commands
    left join definitions
        on
            commands.script_id = definitions.script_id
            and trim(commands.word, '${}') = definitions.name
            and starts_with(commands.word, '$') != definitions.is_function
    where definitions.is_function is not true and not contains(commands.word, '=')
)

select
    * exclude (name, word, command),
    case when name = '[' then 'test' else replace(name, '*', ' ') end as program,
    command[instr(command || ' ', word || ' ') + length(word) + 1:] as arguments,
    name in ('cd', 'pushd', 'popd', 'export', 'source', '.', 'set', 'echo', 'printf', 'pwd', 'true') as is_aside
from named
where
    regexp_matches(name, '\pL|^[.:\[]$')
    and not regexp_full_match(name, 'if|then|elif|else|fi|for|select|while|until|do|done|case|esac|function|time')
    and not starts_with(name, '$*') -- A quoted substitution, which names the program only when it runs.
