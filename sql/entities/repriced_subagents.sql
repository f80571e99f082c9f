-- What would each subagent's calls have cost on the newest Opus, Sonnet and Haiku?
--
-- The tokens stay as they were. Another model would take other steps, and may fail, so a saving is only a bound.
-- Only Claude Code's priced calls are here.
--
-- main: agent_type, model, cost_usd, repriced_usd, logged_model
-- grain: thread_id, logged_model, model
-- dated by: ts
-- exports: source, project, session_id, agent_id, thread_id, client, agent_type, logged_model, model
-- columns: source, project, session_id
-- column agent_id: The subagent.
-- column thread_id: The subagent's key. It joins to threads.
-- columns: client
-- column ts: The time of its first call on logged_model.
-- column agent_type: The subagent's type, such as Explore. Null where no log gives it.
-- column logged_model: The model that it ran on.
-- column model: The model that it is priced on.
-- column cost_usd: What the calls cost.
-- column repriced_usd: What they would have cost.
-- column is_model_in_call: Whether the call that spawned it named a model, which beats any setting.
-- columns: lower_bound_calls

with newest as (
    select arg_max(canonical_model, try_cast(string_split(canonical_model, '-')[3:] as int[])) as model
    from stored.prices
    where regexp_full_match(canonical_model, 'claude-(opus|sonnet|haiku)(-\d{1,2})+')
    group by split_part(canonical_model, '-', 2)
),

calls as (
    select
        priced.*,
        newest.model as new_model,
        priced.is_fast and priced.canonical_model = newest.model as stays_fast,
        coalesce(make_timestamp(epoch_us(priced.ts)), timestamp '9999-01-01') as utc_ts
    from _priced_calls as priced
    cross join newest
    where
        priced.agent_id is not null
        and priced.client in (select clients.client from stored.clients as clients where clients.has_advice)
        and priced.cost_usd > 0
)

select
    arg_min(calls.source, calls.position) as source,
    calls.project,
    calls.session_id,
    calls.agent_id,
    calls.thread_id,
    calls.client,
    min(calls.ts) as ts,
    min(calls.agent_type) as agent_type,
    calls.canonical_model as logged_model,
    calls.new_model as model,
    sum(calls.cost_usd) as cost_usd,
    sum(
        (
            calls.input_tokens * rates.input
            + calls.output_tokens * rates.output
            + calls.cache_read_tokens * rates.cache_read
            + calls.cache_write_5m_tokens * rates.cache_write_5m
            + calls.cache_write_1h_tokens * rates.cache_write_1h
        ) * case calls.region
            when 'us' then rates.us_factor
            when 'regional' then rates.regional_factor
            when 'government' then rates.government_factor
            else 1
        end / 1e6
        + calls.web_searches * rates.web_search / 1e3
    ) as repriced_usd,
    bool_or(coalesce(agents.requested_model != 'inherit', false)) as is_model_in_call,
    count(*) filter (where not calls.output_is_final) as lower_bound_calls
from calls
left join resolved.subagents as agents on calls.thread_id = agents.thread_id
inner join stored.prices as rates
    on
        calls.new_model = rates.canonical_model
        and calls.stays_fast = rates.is_fast
        and calls.context_tokens > rates.over_tokens
        and calls.context_tokens <= rates.up_to_tokens
        and calls.utc_ts >= rates.since
        and calls.utc_ts < rates.before
group by all
