-- The sessions that advice covers, and how many of their logs are too old to show the system prompt and the tools.

select
    count(distinct session_id) as sessions,
    count(distinct session_id) filter (
        where session_id not in (
            select loads.session_id from context_loads as loads
            where loads.kind = 'system_prompt' and loads.session_id is not null
        )
    ) as older_sessions
from usage
where client in (select clients.client from clients where clients.has_advice)
