-- How does the overhead that a session starts with vary by client version and model?
--
-- Sessions that continue an earlier conversation are left out.
--
-- main: version, model, median_context_tokens, sessions, warm_share
-- grain: version, model
-- exports: version, model
-- columns: version, model
-- column sessions: Sessions that started with them.
-- column min_context_tokens: The smallest first prompt.
-- column median_context_tokens: The median.
-- column max_context_tokens: The largest.
-- column median_cache_read_tokens: The median of what the first call found in the cache.
-- column warm_share (share): The share of first calls that found anything there, from 0 to 1.

select
    version,
    model,
    count(*) as sessions,
    min(context_tokens) as min_context_tokens,
    median(context_tokens)::bigint as median_context_tokens,
    max(context_tokens) as max_context_tokens,
    median(cache_read_tokens)::bigint as median_cache_read_tokens,
    count(*) filter (where cache_read_tokens > 0) / count(*) as warm_share
from first_calls
where not is_continued
group by version, model
order by try_cast(regexp_extract_all(version, '\d+') as bigint[]), version, model
