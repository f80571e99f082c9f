-- Each call, with its cost and the rates behind it in dollars per token. A call that was not billed has rates of 0.
--
-- grain: call_id

with rated as (
    select
        calls.*,
        not coalesce(rates.is_own, false) as is_list_price,
        case when calls.is_billed then rates.web_search / 1e3 else 0 end as web_search_rate,
        case calls.region
            when 'us' then rates.us_factor
            when 'regional' then rates.regional_factor
            when 'government' then rates.government_factor
            else 1
        end / 1e6 as scale,
        case when calls.is_billed then rates.input * scale else 0 end as input_rate,
        case when calls.is_billed then rates.output * scale else 0 end as output_rate,
        case when calls.is_billed then rates.cache_read * scale else 0 end as cache_read_rate,
        case when calls.is_billed then rates.cache_write_5m * scale else 0 end as cache_write_5m_rate,
        case when calls.is_billed then rates.cache_write_1h * scale else 0 end as cache_write_1h_rate
    from resolved.calls as calls
    left join stored.prices as rates
        on
            calls.canonical_model = rates.canonical_model
            and calls.is_fast = rates.is_fast
            and calls.context_tokens > rates.over_tokens
            and calls.context_tokens <= rates.up_to_tokens
            -- Prices change at midnight UTC. A call with no time gets the latest.
            and coalesce(make_timestamp(epoch_us(calls.ts)), timestamp '9999-01-01') >= rates.since
            and coalesce(make_timestamp(epoch_us(calls.ts)), timestamp '9999-01-01') < rates.before
)

select
    * exclude (scale, unlogged_output_tokens),
    input_tokens * input_rate
    + output_tokens * output_rate
    + cache_read_tokens * cache_read_rate
    + cache_write_5m_tokens * cache_write_5m_rate
    + cache_write_1h_tokens * cache_write_1h_rate
    + web_searches * web_search_rate as cost_usd,
    output_tokens + unlogged_output_tokens as estimated_output_tokens,
    cost_usd + unlogged_output_tokens * output_rate as estimated_cost_usd
from rated
