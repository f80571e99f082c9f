-- For each type of subagent, how many reports arrived?
--
-- main: agent_type, delivery, subagents, share, early_returns
-- grain: agent_type, delivery
-- exports: agent_type, delivery
-- column agent_type: The type, such as Explore, or unknown where no log gives it.
-- column delivery: delivered, misdelivered, undelivered, unfinished or unknown, as in the view subagents.
-- column subagents: How many ended that way.
-- column share (share): Their share of the subagents of that type.
-- column early_returns: Those that reported while their own children were running.

with counted as (
    select
        coalesce(agent_type, 'unknown') as agent_type,
        delivery,
        count(*) as subagents,
        count(*) filter (where returned_early) as early_returns
    from subagents
    group by all
)

select
    agent_type,
    delivery,
    subagents,
    subagents / sum(subagents) over (partition by agent_type) as share,
    early_returns
from counted
order by agent_type, delivery
