-- What did each prompt set off?
--
-- A turn is a prompt or command with every call that followed from it, subagents' included, so the turns of a session
-- add up to that session.
--
-- main: session_id, turn_number, title, cost_usd, started_at, calls
-- grain: turn_id
-- dated by: started_at
-- exports: source, project, session_id, kind, turn_id, client, repository
-- column file_id: The file with the prompt. Null for turn 0.
-- column byte_offset: Where the prompt's line starts.
-- columns: source, project, session_id
-- column turn_number: From 1. Turn 0 holds the calls that no loaded prompt set off, as in a capture or a warm-up.
-- column kind: prompt, slash_command, shell_command, or timer (a scheduled task or heartbeat). Null for turn 0.
-- column title: The start of the prompt.
-- column started_at: When the prompt was sent.
-- column ended_at: When its last call was made.
-- column round_trips: The main thread's responses that called a tool.
-- column subagents: Subagents that made calls for it.
-- column tool_calls: Tool calls, subagents' included.
-- column calls: Billed model calls, subagents' included, as in the token columns and cost_usd.
-- columns: input_tokens, output_tokens, cache_read_tokens, cache_write_tokens
-- column own_tokens: All four kinds of token, on the main thread.
-- column subagent_tokens: The same in its subagents.
-- column own_cost_usd: The cost of the main thread's priced calls.
-- column subagent_cost_usd: The cost of its subagents' priced calls.
-- column cost_usd: Both together. Null if it has calls and none has a price.
-- columns: unpriced_calls
-- column turn_id: The turn's key.
-- columns: client, repository, lower_bound_calls
-- column active_ms: Its part of the session's active_ms, with the wait for the next prompt. Null if it has none.
-- columns: model_ms, tools_ms, person_ms
-- column is_undone: Whether the person rewound it or rolled it back. Its calls were billed all the same.

with totals as (
    select
        calls.turn_id,
        min(calls.ts) as first_ts,
        max(calls.ts) as last_ts,
        count(distinct calls.agent_id) as subagents,
        unnest(_totals(calls)),
        unnest(_totals_by_thread(calls))
    from _priced_calls as calls
    group by calls.turn_id
),

tools as (
    select
        turn_id,
        count(*) as tool_calls,
        count(distinct call_id) filter (where agent_id is null and tool_action is distinct from 'hosted') as round_trips
    from resolved.tool_calls
    group by all
)

select
    turns.prompt_file_id as file_id,
    turns.byte_offset,
    turns.source,
    turns.project,
    turns.session_id,
    turns.turn_number,
    turns.kind,
    turns.title,
    coalesce(turns.ts, totals.first_ts) as started_at,
    greatest(turns.ts, totals.last_ts) as ended_at,
    coalesce(tools.round_trips, 0) as round_trips,
    coalesce(totals.subagents, 0) as subagents,
    coalesce(tools.tool_calls, 0) as tool_calls,
    coalesce(totals.calls, 0) as calls,
    coalesce(totals.input_tokens, 0) as input_tokens,
    coalesce(totals.output_tokens, 0) as output_tokens,
    coalesce(totals.cache_read_tokens, 0) as cache_read_tokens,
    coalesce(totals.cache_write_tokens, 0) as cache_write_tokens,
    coalesce(totals.own_tokens, 0) as own_tokens,
    coalesce(totals.subagent_tokens, 0) as subagent_tokens,
    case when totals.own_tokens is null then 0 else totals.own_cost_usd end as own_cost_usd,
    case when totals.subagent_tokens is null then 0 else totals.subagent_cost_usd end as subagent_cost_usd,
    case when totals.calls is null then 0 else totals.cost_usd end as cost_usd,
    coalesce(totals.unpriced_calls, 0) as unpriced_calls,
    turns.turn_id,
    turns.client,
    repositories.repository,
    coalesce(totals.lower_bound_calls, 0) as lower_bound_calls,
    times.active_ms,
    times.model_ms,
    times.tools_ms,
    times.person_ms,
    turns.is_undone
from resolved.turns as turns
left join totals on turns.turn_id = totals.turn_id
left join tools on turns.turn_id = tools.turn_id
left join resolved.turn_times as times on turns.turn_id = times.turn_id
left join _repositories as repositories on turns.session_id = repositories.session_id
order by turns.session_id, turns.turn_number
