-- The three commonest things that each tool was refused for. They quote commands, so only a page with text has them.

select
    left(tool_name, 200) as tool_name,
    denied_by,
    left(action, 100) as action,
    denials
from denials
where action is not null
qualify row_number() over (partition by tool_name, denied_by order by denials desc, action asc) <= 3
order by denials desc, action asc
limit 200
