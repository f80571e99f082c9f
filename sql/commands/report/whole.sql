-- The rows of `cuts`, each with the totals of them all, so that the calls are read once and a limit changes nothing.

select
    * exclude (first_ts, last_ts, own_price_calls),
    struct_pack(
        calls := sum(calls) over (),
        input_tokens := sum(input_tokens) over (),
        output_tokens := sum(output_tokens) over (),
        cache_read_tokens := sum(cache_read_tokens) over (),
        cache_write_tokens := sum(cache_write_tokens) over (),
        cost_usd := round(sum(cost_usd) over (), 9),
        unpriced_calls := sum(unpriced_calls) over (),
        lower_bound_calls := sum(lower_bound_calls) over (),
        own_price_calls := sum(own_price_calls) over (),
        first_day := (min(first_ts) over ())::date,
        last_day := (max(last_ts) over ())::date
    ) as whole
from cuts
