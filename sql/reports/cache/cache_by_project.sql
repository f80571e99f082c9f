-- How well does the cache work in each project?
--
-- grain: project
-- exports: project
-- column project: The directory that the session started in.
-- column calls: Billed model calls.
-- column hit_rate: The share of prompt tokens that were read from the cache, from 0 to 1. Null if there were none.
-- column saved_usd: The discount on reads less the premium on writes, against no caching. Null if no call has a price.
-- column input_tokens: Prompt tokens that were neither read from the cache nor written to it.
-- column cache_read_tokens: Prompt tokens read from the cache.
-- column cache_write_tokens: Prompt tokens written to the cache.
-- column unpriced_calls: Calls that saved_usd leaves out, because their model has no price.

select
    project,
    count(*) as calls,
    sum(usage.cache_read_tokens) / nullif(sum(context_tokens), 0) as hit_rate,
    sum(cache_saved_usd) as saved_usd,
    sum(input_tokens)::bigint as input_tokens,
    sum(cache_read_tokens)::bigint as cache_read_tokens,
    sum(cache_write_tokens)::bigint as cache_write_tokens,
    count(*) - count(cache_saved_usd) as unpriced_calls
from usage
group by all
order by sum(context_tokens) desc, project asc
