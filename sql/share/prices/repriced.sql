-- Each call at the reader's prices. One that they cannot price keeps its exporter's.
select
    * replace (
        case when cost_usd is null then exported_is_list_price else is_list_price end as is_list_price,
        coalesce(input_rate, exported_input_rate) as input_rate,
        coalesce(output_rate, exported_output_rate) as output_rate,
        coalesce(cache_read_rate, exported_cache_read_rate) as cache_read_rate,
        coalesce(cache_write_5m_rate, exported_cache_write_5m_rate) as cache_write_5m_rate,
        coalesce(cache_write_1h_rate, exported_cache_write_1h_rate) as cache_write_1h_rate,
        coalesce(web_search_rate, exported_web_search_rate) as web_search_rate,
        coalesce(cost_usd, exported_cost_usd) as cost_usd,
        coalesce(estimated_cost_usd, exported_estimated_cost_usd) as estimated_cost_usd,
        case when cost_usd is null then cache_saved_usd else _cache_saved(priced) end as cache_saved_usd
    )
from priced
