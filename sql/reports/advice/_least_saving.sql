-- The smallest saving that is worth a change.
--
-- grain: one row

select greatest(1, 0.01 * sum(cost_usd)) as least_usd
from _claude_calls
