-- What was each session about, and what did it use?
--
-- What a fork copied counts for its origin. A date filter picks the sessions that were active in the period, whole.
--
-- main: session_id, title, cost_usd, started_at, calls, prompts
-- grain: session_id
-- dated by: started_at, ended_at
-- exports: source, project, session_id, client, repository, lead_session_id
-- columns: source, project, session_id
-- column title: The user's own title, the client's, a summary, or else the start of the first prompt.
-- column started_at: Its first message, or its first record if it has no message.
-- column ended_at: Its last message, or its last record.
-- columns: prompts
-- column subagents: Its subagents, at any depth.
-- column tool_calls: Tool calls, subagents' included.
-- column calls: Billed model calls, subagents' included, as in the token columns and cost_usd.
-- columns: input_tokens, output_tokens, cache_read_tokens, cache_write_tokens
-- column own_tokens: All four kinds of token, on the main thread.
-- column subagent_tokens: The same in its subagents.
-- column own_cost_usd: The cost of the main thread's priced calls.
-- column subagent_cost_usd: The cost of its subagents' priced calls.
-- column cost_usd: Both together. Null if it has calls and none has a price.
-- columns: unpriced_calls, lower_bound_calls, client
-- column cost_state_usd: The client's own last figure for its cost. It is a cross-check: see cost_reconciliation.
-- column runs_usd: The sum of cost_usd over its runs, which is another. Null if it has none.
-- column active_ms: The time from each message to the next, without pauses of 10 minutes or more before a person's
--   message, and of 30 or more before a model's or a tool's. Null if no message has a time.
-- column lines_added: Lines that its edits added, as far as file_changes knows them.
-- column lines_removed: Lines that they removed.
-- column commits: Its rows in commits.
-- column pushes: Pushes.
-- column repository: Your alias, else the owner/name that remotes and pull requests give its folder at that time,
--   else the folder that its worktree was made from, else its project.
-- column lead_session_id: For a teammate in a session of its own, the session that spawned it.
-- column unlogged_subagents: Its subagents that left no log. Where there are any, its totals are lower bounds.
-- columns: model_ms, tools_ms, person_ms

with totals as (
    select
        coalesce(calls.session_id, '') as session_key,
        unnest(_totals(calls)),
        unnest(_totals_by_thread(calls))
    from _priced_calls as calls
    group by session_key
),

tools as (
    select
        coalesce(session_id, '') as session_key,
        count(*) as tool_calls
    from resolved.tool_calls
    group by all
)

select
    sessions.source,
    sessions.project,
    sessions.session_id,
    sessions.title,
    sessions.started_at,
    sessions.ended_at,
    sessions.prompts,
    sessions.subagents,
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
    coalesce(totals.lower_bound_calls, 0) as lower_bound_calls,
    sessions.client,
    sessions.cost_state_usd,
    sessions.runs_usd,
    sessions.active_ms,
    sessions.lines_added,
    sessions.lines_removed,
    sessions.commits,
    sessions.pushes,
    repositories.repository,
    sessions.lead_session_id,
    sessions.unlogged_subagents,
    sessions.model_ms,
    sessions.tools_ms,
    sessions.person_ms
from resolved.sessions as sessions
left join totals on coalesce(sessions.session_id, '') = totals.session_key
left join tools on coalesce(sessions.session_id, '') = tools.session_key
left join _repositories as repositories on sessions.session_id = repositories.session_id
order by sessions.started_at desc nulls last, sessions.session_id asc
