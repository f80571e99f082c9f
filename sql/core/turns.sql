-- What did each prompt set off?
--
-- A turn is a prompt or command with every call that followed from it, subagents' included, so the turns of a session
-- add up to that session.
--
-- grain: session_id, turn_number
-- column file_id: The file with the prompt. Null for turn 0.
-- column byte_offset: Where the prompt's line starts.
-- column source: The machine that the log is from.
-- column project: The directory that the session started in.
-- column session_id: The session.
-- column turn_number: From 1. Turn 0 holds the calls that no loaded prompt set off, as in a capture or a warm-up.
-- column kind: prompt, slash_command or shell_command. Null for turn 0.
-- column title: The start of the prompt.
-- column started_at: When the prompt was sent.
-- column ended_at: When its last call was made.
-- column round_trips: The main thread's responses that called a tool.
-- column subagents: Subagents that made calls for it.
-- column tool_calls: Tool calls, subagents' included.
-- column calls: Billed model calls, subagents' included, as in the token columns and cost_usd.
-- column input_tokens: Prompt tokens that were neither read from the cache nor written to it.
-- column output_tokens: Output tokens, thinking included.
-- column cache_read_tokens: Prompt tokens read from the cache.
-- column cache_write_tokens: Prompt tokens written to the cache.
-- column own_tokens: All four kinds of token, on the main thread.
-- column subagent_tokens: The same in its subagents.
-- column own_cost_usd: The cost of the main thread's priced calls.
-- column subagent_cost_usd: The cost of its subagents' priced calls.
-- column cost_usd: Both together. Null if it has calls and none has a price.
-- column unpriced_calls: Calls whose cost is unknown.

with totals as (
    select
        calls.session_id,
        coalesce(steps.turn_number, 0) as turn_number,
        arg_min(calls.source, calls.position) as source,
        any_value(calls.project) as project,
        min(calls.ts) as first_ts,
        max(calls.ts) as last_ts,
        count(distinct calls.agent_id) as subagents,
        count(*) as calls,
        sum(calls.input_tokens)::bigint as input_tokens,
        sum(calls.output_tokens)::bigint as output_tokens,
        sum(calls.cache_read_tokens)::bigint as cache_read_tokens,
        sum(calls.cache_write_tokens)::bigint as cache_write_tokens,
        sum(calls.context_tokens + calls.output_tokens) filter (where calls.agent_id is null)::bigint as own_tokens,
        sum(calls.context_tokens + calls.output_tokens) filter (where calls.agent_id is not null)::bigint
            as subagent_tokens,
        sum(calls.cost_usd) filter (where calls.agent_id is null) as own_cost_usd,
        sum(calls.cost_usd) filter (where calls.agent_id is not null) as subagent_cost_usd,
        sum(calls.cost_usd) as cost_usd,
        count(*) filter (where calls.cost_usd is null) as unpriced_calls
    from _usage as calls
    left join _turn_steps as steps
        on
            calls.thread_key = steps.thread_key
            and case when calls.agent_id is null then calls.step_offset end is not distinct from steps.step_offset
    group by all
),

tools as (
    select
        uses.session_id,
        coalesce(steps.turn_number, 0) as turn_number,
        count(*) as tool_calls,
        count(distinct uses.call_key) filter (where uses.agent_id is null) as round_trips
    from _tool_uses as uses
    left join _turn_steps as steps
        on
            uses.thread_key = steps.thread_key
            and case when uses.agent_id is null then uses.step_offset end is not distinct from steps.step_offset
    group by all
),

joined as (
    select
        prompts.file_id,
        prompts.byte_offset,
        coalesce(prompts.source, totals.source) as source,
        coalesce(prompts.project, totals.project) as project,
        coalesce(prompts.session_id, totals.session_id) as session_id,
        coalesce(prompts.turn_number, totals.turn_number) as turn_number,
        prompts.kind,
        prompts.title,
        coalesce(prompts.ts, totals.first_ts) as started_at,
        greatest(prompts.ts, totals.last_ts) as ended_at,
        totals.* exclude (session_id, turn_number, source, project, first_ts, last_ts)
    from _prompts as prompts
    full join totals
        on prompts.session_id is not distinct from totals.session_id and prompts.turn_number = totals.turn_number
)

select
    joined.file_id,
    joined.byte_offset,
    joined.source,
    joined.project,
    joined.session_id,
    joined.turn_number,
    joined.kind,
    joined.title,
    joined.started_at,
    joined.ended_at,
    coalesce(tools.round_trips, 0) as round_trips,
    coalesce(joined.subagents, 0) as subagents,
    coalesce(tools.tool_calls, 0) as tool_calls,
    coalesce(joined.calls, 0) as calls,
    coalesce(joined.input_tokens, 0) as input_tokens,
    coalesce(joined.output_tokens, 0) as output_tokens,
    coalesce(joined.cache_read_tokens, 0) as cache_read_tokens,
    coalesce(joined.cache_write_tokens, 0) as cache_write_tokens,
    coalesce(joined.own_tokens, 0) as own_tokens,
    coalesce(joined.subagent_tokens, 0) as subagent_tokens,
    case when joined.own_tokens is null then 0 else joined.own_cost_usd end as own_cost_usd,
    case when joined.subagent_tokens is null then 0 else joined.subagent_cost_usd end as subagent_cost_usd,
    case when joined.calls is null then 0 else joined.cost_usd end as cost_usd,
    coalesce(joined.unpriced_calls, 0) as unpriced_calls
from joined
left join tools on joined.session_id is not distinct from tools.session_id and joined.turn_number = tools.turn_number
where _in_scope(joined.source, joined.project, joined.session_id, joined.started_at)
order by joined.session_id, joined.turn_number
