-- Which programs does the agent run in the shell?
--
-- Each command of a list, pipeline, loop, subshell, substitution, `sh -c` or `find -exec` counts, once for each time
-- that it is written, whether or not it got to run. Comments, quoted text, here-documents and the script's own
-- functions do not. Behind sudo, env, time, timeout, xargs, nohup, nice, stdbuf, setsid, watch, command or exec, the
-- program is the one that they start.
--
-- grain: program
-- column program: Its name without the folder. Built-ins such as cd are here too, and [ is test. A variable that the
--   script does not set stays as it is written, such as $EDITOR.
-- column calls: Commands that name it.
-- column tool_calls: Bash calls with such a command.
-- column sessions: Sessions with such a command.

with commands as materialized (
    select
        tool_call_id,
        session_id,
        command,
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
        tool_call_id,
        regexp_extract(command, '^(?:function |(?:export |local |readonly )?)([\w:.-]+)', 1) as name,
        bool_or(starts_with(command, 'function ')) as is_function,
        case
            when count(distinct command) = 1 then regexp_extract(min(command), '=([\w./~][^\s*]*|\$\S*/[^\s*]+)', 1)
        end as value
    from commands
    where regexp_matches(command, '^function |^(?:export |local |readonly )?\w+=\S*$')
    group by tool_call_id, name
),

named as (
    select
        commands.tool_call_id,
        commands.session_id,
        regexp_replace(coalesce(nullif(definitions.value, ''), commands.word), '.*/', '') as name
    from commands
    left join definitions
        on
            commands.tool_call_id = definitions.tool_call_id
            and trim(commands.word, '${}') = definitions.name
            and starts_with(commands.word, '$') != definitions.is_function
    where definitions.is_function is not true and not contains(commands.word, '=')
)

select
    case when name = '[' then 'test' else replace(name, '*', ' ') end as program,
    count(*) as calls,
    count(distinct tool_call_id) as tool_calls,
    count(distinct session_id) as sessions
from named
where
    regexp_matches(name, '\pL|^[.:\[]$')
    and not regexp_full_match(name, 'if|then|elif|else|fi|for|select|while|until|do|done|case|esac|function|time')
    and not starts_with(name, '$*') -- A quoted substitution, which names the program only when it runs.
group by program
order by calls desc, program asc
