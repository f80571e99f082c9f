-- What was each session about, and what did it use?
--
-- What a fork copied counts for its origin. A date filter picks the sessions that were active in the period, whole.
--
-- grain: session_id
-- column source: The machine that the log is from.
-- column project: The directory that the session started in.
-- column session_id: The session.
-- column title: The user's own title, the client's, a summary, or else the start of the first prompt.
-- column started_at: Its first message, or its first record if it has no message.
-- column ended_at: Its last message, or its last record.
-- column prompts: Prompts that people typed, without commands.
-- column subagents: Its subagents, at any depth.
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
-- column lower_bound_calls: Calls whose output count is only a lower bound.

with logged as (
    select
        session_id,
        arg_min(source, position) as source,
        any_value(project) as project,
        min(first_ts) as first_ts,
        max(last_ts) as last_ts,
        bool_or(names_session) as is_named
    from _threads
    group by all
),

activity as (
    select
        session_id,
        min(ts) as first_ts,
        max(ts) as last_ts,
        count(*) filter (where kind = 'prompt') as prompts
    from _messages
    group by all
),

tools as (
    select
        session_id,
        count(*) as tool_calls
    from _tool_uses
    group by all
),

agents as (
    select
        session_id,
        count(*) as subagents
    from _agent_spawns
    group by all
),

totals as (
    select
        session_id,
        sum(columns(['calls', 'input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens']))::bigint,
        sum(columns(['unpriced_calls', 'lower_bound_calls']))::bigint,
        sum(total_tokens) filter (where agent_id is null)::bigint as own_tokens,
        sum(total_tokens) filter (where agent_id is not null)::bigint as subagent_tokens,
        sum(cost_usd) filter (where agent_id is null) as own_cost_usd,
        sum(cost_usd) filter (where agent_id is not null) as subagent_cost_usd,
        sum(cost_usd) as total_cost_usd
    from _thread_totals
    group by session_id
)

select
    logged.source,
    logged.project,
    logged.session_id,
    titles.title,
    coalesce(activity.first_ts, logged.first_ts) as started_at,
    coalesce(activity.last_ts, logged.last_ts) as ended_at,
    coalesce(activity.prompts, 0) as prompts,
    coalesce(agents.subagents, 0) as subagents,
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
    case when totals.calls is null then 0 else totals.total_cost_usd end as cost_usd,
    coalesce(totals.unpriced_calls, 0) as unpriced_calls,
    coalesce(totals.lower_bound_calls, 0) as lower_bound_calls
from logged
left join activity on logged.session_id is not distinct from activity.session_id
left join totals on logged.session_id is not distinct from totals.session_id
left join tools on logged.session_id is not distinct from tools.session_id
left join agents on logged.session_id = agents.session_id
left join _session_titles as titles on logged.session_id = titles.session_id
where
    (logged.is_named or activity.prompts is not null)
    and _span_in_scope(logged.source, logged.project, logged.session_id, started_at, ended_at)
order by started_at desc nulls last, logged.session_id asc
