-- What did the calls of each skill cost?
--
-- These are the whole calls, and not only what it added to them: context_sources has that. Older clients attribute
-- no calls.
--
-- main: skill, cost_usd, share, calls, output_tokens
-- grain: skill
-- column skill: The skill that the client attributes the calls to. Null for all other calls.
-- columns: calls, output_tokens, cost_usd, share, unpriced_calls, lower_bound_calls

with totals as (
    select
        attributed_skill as skill,
        unnest(_totals(usage))
    from usage
    group by attributed_skill
)

select
    skill,
    calls,
    output_tokens,
    cost_usd,
    cost_usd / nullif(sum(cost_usd) over (), 0) as share,
    unpriced_calls,
    lower_bound_calls
from totals
order by cost_usd desc nulls last, skill asc
