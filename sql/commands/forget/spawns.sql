-- The teammates that the files which go have started. A teammate's own session may appear only later.

select distinct
    team_name,
    agent_name,
    coalesce(epoch_us(ts), 0) as spawned_at_us
from stored.agent_events
where
    event = 'receipt' and team_name is not null and agent_name is not null
    and list_contains($file_ids::bigint[], file_id)
