-- What is refused again and again, and by whom?
--
-- An answer to a question or a plan is no friction, and is left out. What a rule refuses may be worth allowing. What a
-- person refuses is not: tell the agent to stop trying it.
--
-- main: tool_name, action, denied_by, denials, sessions
-- grain: tool_name, action, denied_by
-- exports: tool_name, denied_by
-- columns: tool_name
-- column action: A command's programs, each with its subcommand, such as git push; a file's name; a site; or a skill.
--   Null for other tools.
-- column denied_by: person, rule, hook or classifier, as in tool_calls. Null where the log does not say.
-- column denials: Calls that were refused.
-- column sessions: Sessions where that happened.
-- column last_ts: The latest such call.

with denied as (
    select
        tool_name,
        tool_kind,
        tool_action,
        target,
        denied_by,
        session_id,
        ts
    from tool_calls
    where outcome = 'denied' and coalesce(tool_action, '') not in ('ask', 'plan')
),

steps as (
    select
        script_id,
        place,
        is_aside,
        -- No rule tells a subcommand from a file's name, so the programs that have them are listed.
        trim(program || ' ' || case
            when program in ('gh', 'aws', 'gcloud', 'az')
                then regexp_extract(arguments, '^[a-z][\w-]*(?: [a-z][\w-]*)?')
            when
                regexp_full_match(
                    program,
                    'git|npm|npx|pnpm|yarn|bun|bunx|deno|uv|uvx|pip3?|poetry|conda|cargo|go|mix|make|just|dotnet'
                    || '|gradle|mvn|bundle|gem|composer|docker|podman|kubectl|helm|terraform|brew|apt|apt-get|systemctl'
                )
                then regexp_extract(
                    arguments,
                    '^(?:(?:(?:-[Ccfn]|--(?:context|cwd|dir|directory|file|filter|git-dir|kubeconfig|namespace|prefix'
                    || '|project|work-tree|workspace)) \S+|-\S+) )*((?:run )?[a-z][\w:-]*)(?: |$)',
                    1
                )
            else ''
        end) as step
    from _shell_programs
    where is_outermost and operator != '|'
    qualify not is_aside or bool_and(is_aside) over (partition by script_id)
),

commands as (
    select
        script_id,
        array_to_string(list(step order by place)[:3], ', ') || case when count(*) > 3 then ', ...' else '' end
            as action
    from (
        select
            script_id,
            step,
            min(place) as place
        from steps
        group by script_id, step
    ) as distinct_steps
    group by script_id
)

select
    denied.tool_name,
    nullif(case
        when denied.tool_action = 'run' then commands.action
        when denied.tool_action = 'run_powershell' then regexp_extract(denied.target, '[\w.-]+')
        when denied.tool_action = 'skill' then regexp_extract(denied.target, '\S+')
        when denied.tool_kind in ('read', 'edit') then parse_filename(denied.target)
        when denied.tool_kind = 'web' then regexp_extract(denied.target, '^https?://(?:[^/@]*@)?([^/:?#]+)', 1)
    end, '') as action,
    denied.denied_by,
    count(*) as denials,
    count(distinct denied.session_id) as sessions,
    max(denied.ts) as last_ts
from denied
left join commands on hash(denied.target) = commands.script_id
group by all
order by denials desc, tool_name asc, action asc, denied_by asc
