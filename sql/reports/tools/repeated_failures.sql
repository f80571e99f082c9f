-- Where did the same call fail again and again?
--
-- Calls are the same if one thread made them with the same tool and arguments. For Bash only the command is compared.
--
-- main: tool_name, errors, input, last_error, session_id
-- grain: session_id, agent_id, tool_name, input
-- exports: session_id, agent_id, tool_name
-- columns: session_id, agent_id, tool_name
-- column input: The command, or else the arguments as JSON.
-- column errors: How often it failed: twice or more.
-- column first_ts: The first failure.
-- column last_ts: The last one.
-- column last_error: What the last one said, in one line.

with failures as (
    select
        * exclude (input),
        coalesce(case when tool_action = 'run' then target end, input::varchar) as input
    from tool_calls
    where outcome = 'error'
)

select
    session_id,
    agent_id,
    tool_name,
    input,
    count(*) as errors,
    min(ts) as first_ts,
    max(ts) as last_ts,
    arg_max(error, (position, block_number)) as last_error
from failures
group by all
having count(*) > 1
order by errors desc, session_id asc, agent_id asc nulls first, tool_name asc, input asc
