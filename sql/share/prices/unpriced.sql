-- The exported calls as `_priced_calls` takes them, with what their exporter made of them set aside.
select
    calls.* rename (
        is_list_price as exported_is_list_price,
        input_rate as exported_input_rate,
        output_rate as exported_output_rate,
        cache_read_rate as exported_cache_read_rate,
        cache_write_5m_rate as exported_cache_write_5m_rate,
        cache_write_1h_rate as exported_cache_write_1h_rate,
        web_search_rate as exported_web_search_rate,
        cost_usd as exported_cost_usd,
        estimated_output_tokens as exported_estimated_output_tokens,
        estimated_cost_usd as exported_estimated_cost_usd
    ),
    calls.estimated_output_tokens - calls.output_tokens as unlogged_output_tokens
from calls
