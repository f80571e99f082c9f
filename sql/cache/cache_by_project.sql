-- How well does the cache work in each project?
--
-- grain: project
-- column project: The directory that the session started in.
-- column calls: Billed model calls.
-- column hit_rate: The share of prompt tokens that were read from the cache, from 0 to 1. Null if there were none.
-- column saved_usd: The discount on reads less the premium on writes, against no caching. Null if no call has a price.
-- column input_tokens: Prompt tokens that were neither read from the cache nor written to it.
-- column cache_read_tokens: Prompt tokens read from the cache.
-- column cache_write_tokens: Prompt tokens written to the cache.
-- column unpriced_calls: Calls that saved_usd leaves out, because their model has no price.

select * exclude (total_by, model, day, session_id)
from _cache_totals
where total_by = 'project'
order by input_tokens + cache_read_tokens + cache_write_tokens desc, project asc
