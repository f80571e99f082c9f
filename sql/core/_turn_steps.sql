-- The turn that each step belongs to. A step is a user line with the calls that follow it in its thread.
--
-- On a main thread it is the prompt with the same promptId, or else the last prompt before it. A subagent belongs
-- whole to the turn that set it off. Turn 0 is what came before any prompt.
--
-- grain: thread_key, step_offset
-- reuse: Narrow, and joined to both model calls and tool calls.

with main_steps as (
    select
        lines.thread_key,
        lines.byte_offset as step_offset,
        coalesce(
            case
                when lines.prompt_id is not null
                    then max(prompts.turn_number) over (
                        partition by threads.session_id, lines.prompt_id order by threads.position, lines.byte_offset
                    )
            end,
            max(prompts.turn_number) over (
                partition by threads.session_id order by threads.position, lines.byte_offset
            ),
            0
        ) as turn_number
    from stored.user_lines as lines
    inner join _threads as threads on lines.thread_key = threads.thread_key
    left join _prompts as prompts on lines.file_id = prompts.file_id and lines.byte_offset = prompts.byte_offset
    where threads.agent_id is null
),

spawning_turns as (
    select
        uses.tool_use_id,
        uses.session_id,
        coalesce(main_steps.turn_number, 0) as turn_number
    from _tool_uses as uses
    left join main_steps on uses.thread_key = main_steps.thread_key and uses.step_offset = main_steps.step_offset
    where uses.agent_id is null and uses.tool_use_id in (select _agents.root_tool_use_id from _agents)
),

prompt_times as (
    select
        session_id,
        ts,
        max(turn_number) as turn_number
    from _prompts
    group by all
)

select * from main_steps
union all
-- A null step stands for the whole thread.
select
    threads.thread_key,
    null as step_offset,
    coalesce(spawning_turns.turn_number, prompt_times.turn_number, 0) as turn_number
from _threads as threads
inner join _agents as agents on threads.session_id = agents.session_id and threads.agent_id = agents.agent_id
left join spawning_turns
    on agents.root_tool_use_id = spawning_turns.tool_use_id and agents.session_id = spawning_turns.session_id
asof left join prompt_times on agents.session_id = prompt_times.session_id and agents.root_ts >= prompt_times.ts
