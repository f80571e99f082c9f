-- What is loaded into the context, what does carrying it cost, and is it ever used?
--
-- This is an estimate, on the low side. It takes four characters as a token, at the price that each call of the period
-- paid for what it carried. A deferred tool costs only its name until it is loaded. See context_loads for what older
-- logs do not show. Only Claude Code is here.
--
-- main: name, kind, estimated_cost_usd, uses, estimated_tokens, sessions
-- grain: kind, name
-- exports: kind
-- column kind: system_prompt, tool (a built-in one), mcp_server, skill, agent, memory or hook.
-- column name: Its name, or the memory file's path.
-- column sessions: Sessions that carried it.
-- column uses: Times that the skill was started or its file read, the tool or the server's tools called, or the agent
--   type spawned. Null for the system prompt, memory and hooks, whose use no log shows.
-- column estimated_cost_usd: What the priced calls paid for it. Null if none has a price, or its size is not logged.
-- column estimated_tokens: The most that it added to a context at once.
-- column label: The server as /mcp shows it, where a log says.
-- column last_ts: When it was last loaded.
-- column plugin: What comes before the colon in the name of a skill or an agent type, which is mostly its plugin.
-- column plugin_uses: Uses of any skill, agent type or server of that plugin, listed or not. Null if there is none.

with ends as (
    select distinct
        thread_id,
        first_call_number,
        last_call_number
    from context_loads
),

running as (
    select
        thread_id,
        call_number,
        coalesce(new_rate - carry_rate, 0) as first_extra,
        count(carry_rate) over earlier as priced_calls,
        sum(coalesce(carry_rate, 0)) over earlier as rates
    from _claude_calls
    where call_number is not null and thread_id in (select ends.thread_id from ends)
    window earlier as (partition by hash(thread_id) order by call_number rows unbounded preceding)
),

-- Running totals at a span's two ends, so that the work does not grow with its length.
spans as (
    select
        ends.*,
        at_end.priced_calls - coalesce(at_start.priced_calls, 0) as priced_calls,
        at_end.rates - coalesce(at_start.rates, 0) as rates,
        coalesce(opening.first_extra, 0) as first_extra
    from ends
    asof inner join running as at_end
        on ends.thread_id = at_end.thread_id and ends.last_call_number >= at_end.call_number
    left join running as at_start
        on ends.thread_id = at_start.thread_id and ends.first_call_number - 1 = at_start.call_number
    left join running as opening on ends.thread_id = opening.thread_id and ends.first_call_number = opening.call_number
    where at_end.call_number >= ends.first_call_number
),

carried as (
    select
        loads.kind,
        loads.name,
        nullif(regexp_extract(loads.name, ':([^:]+)$', 1), '') as short_name,
        case when loads.kind in ('skill', 'agent') then nullif(regexp_extract(loads.name, '^([^:]+):', 1), '') end
            as plugin,
        count(distinct loads.session_id) as sessions,
        -- A message is written to the cache by its first call. The prefix is mostly there already.
        sum(loads.chars / 4 * (spans.rates + case when loads.is_in_prefix then 0 else spans.first_extra end))
        filter (where spans.priced_calls > 0) as estimated_cost_usd,
        ceil(max(loads.chars) / 4)::bigint as estimated_tokens,
        min(loads.label) as label,
        max(loads.ts) as last_ts
    from context_loads as loads
    inner join spans
        on
            loads.thread_id = spans.thread_id
            and loads.first_call_number = spans.first_call_number
            and loads.last_call_number = spans.last_call_number
    group by loads.kind, loads.name
),

used as (
    select * from _source_uses
),

plugins as (
    select
        names.plugin,
        coalesce(sum(used.uses), 0)::bigint as uses
    from (select distinct plugin from carried) as names
    left join used
        on starts_with(used.name, names.plugin || ':') or starts_with(used.name, 'plugin_' || names.plugin || '_')
    group by names.plugin
)

select
    carried.kind,
    carried.name,
    carried.sessions,
    case
        when carried.kind not in ('system_prompt', 'memory', 'hook')
            then coalesce(by_name.uses, 0) + coalesce(by_short_name.uses, 0)
    end as uses,
    carried.estimated_cost_usd,
    carried.estimated_tokens,
    carried.label,
    carried.last_ts,
    carried.plugin,
    plugins.uses as plugin_uses
from carried
left join used as by_name on carried.kind = by_name.kind and carried.name = by_name.name
-- A plugin's skill can be started without the plugin's name.
left join used as by_short_name
    on carried.kind = by_short_name.kind and carried.short_name = by_short_name.name
left join plugins on carried.plugin = plugins.plugin
order by round(carried.estimated_cost_usd, 9) desc nulls last, carried.kind asc, carried.name asc
