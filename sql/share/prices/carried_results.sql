-- An export does not say which calls carried a result, so its estimate moves as its thread's price of a read does.
with ratios as (
    select
        thread_id,
        sum(cache_read_rate) / nullif(sum(exported_cache_read_rate), 0) as ratio
    from repriced
    where exported_cache_read_rate is not null
    group by thread_id
)

select carried.* replace (carried.estimated_cost_usd * coalesce(ratios.ratio, 1) as estimated_cost_usd)
from carried
left join ratios on carried.thread_id = ratios.thread_id
