-- Which changes to Claude Code's settings would have saved money?
--
-- Each saving is for that change alone. They overlap, so never add them. A change is listed only if it saves at least
-- $1 and 1% of the cost, on enough evidence; docs/explain.md gives each rule. No rows is a good answer. Calls of other
-- clients are left out.
--
-- main: action, saving_usd, basis, topic
-- grain: topic, action
-- exports: topic, setting, basis
-- column topic: cache_lifetime, compaction, unused_skills, unused_plugins, unused_mcp_servers, unused_agents,
--   unused_tools, memory, hook, subagent_model, subagent_calls, tool_results or repeated_reads.
-- column setting: What Claude Code calls the setting.
-- column value: What to set it to, or the names that it applies to.
-- column saving_usd: What it would have saved over the period.
-- column basis: replayed (the logged calls under the provider's rules) or estimated (it rests on an assumption).
-- column is_bound: Whether the saving is only the most that can be hoped for.
-- column action: The change, in a few words.
-- column how: What to type and where, and what would override it.
-- column evidence: What in the logs speaks for it.
-- column trade_off: What it costs in return.

with candidates as (
    select * from _advice_on_lifetimes
    union all
    select * from _advice_on_compaction
    union all
    select * from _advice_on_sources
    union all
    select * from _advice_on_subagents
    union all
    select * from _advice_on_results
    union all
    select * from _advice_on_reads
)

select *
from candidates
where saving_usd >= (select least_usd from _least_saving)
order by round(saving_usd, 9) desc, action asc
