-- An export by ccetl 0.2 does not name a call's region. At list price, its rate shows whether it paid for one.
with surcharged as (
    select distinct
        canonical_model,
        is_fast,
        round(input * unnest([us_factor, regional_factor]), 6) as rate,
        unnest(['us', 'regional']) as region
    from list_prices
    except
    select
        canonical_model,
        is_fast,
        round(input, 6) as rate,
        unnest(['us', 'regional']) as region
    from list_prices
)

select calls.* replace (coalesce(calls.region, case when calls.is_list_price then shown.region end) as region)
from calls
left join surcharged as shown
    on
        calls.canonical_model = shown.canonical_model
        and calls.is_fast = shown.is_fast
        and round(calls.input_rate * 1e6, 6) = shown.rate
        and case when contains(calls.model, 'anthropic.') then 'regional' else 'us' end = shown.region
