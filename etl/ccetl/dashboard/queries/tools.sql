-- The twelve tools that are called most.

select
    tool_name,
    calls,
    errors,
    denials,
    error_rate,
    count(*) over () as all_tools
from tool_frequency
order by calls desc, tool_name asc
limit 12
