-- The calls that another source's export holds too.

select
    _totals(usage).calls as shared_calls,
    _totals(usage).cost_usd as shared_cost_usd
from usage
semi join exported.outvoted_calls as copies on usage.call_id = copies.call_id and usage.source != copies.source
