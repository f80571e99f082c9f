-- When did each five-hour block of work begin?
--
-- A block starts on the hour (in UTC) of a client's first call that falls in no earlier block of that client. Of a
-- report's filters, only the dates and the client apply, and they leave the blocks where they are.
--
-- main: started_at, ended_at, client
-- grain: started_at, client
-- dated by: started_at, ended_at
-- exports: client
-- column started_at: When the block began.
-- column ended_at: Five hours later.
-- column client: The program that made the calls. Each has a plan, and so blocks, of its own.

with recursive busy_hours as (
    select distinct
        client,
        epoch_ms(ts) // 3600000 as hour
    from resolved.calls
    where ts is not null
),

hours as materialized (
    select
        client,
        hour,
        coalesce(hour - lag(hour) over (partition by client order by hour) >= 5, true) as is_after_break,
        min(hour) over (partition by client order by hour range between 5 following and 9 following) as next_start
    from busy_hours
),

-- A break always starts a block, so the stretches between breaks are all walked at once.
starts as (
    select
        client,
        hour,
        next_start
    from hours
    where is_after_break
    union all
    select
        hours.client,
        hours.hour,
        hours.next_start
    from starts
    inner join hours on starts.client = hours.client and starts.next_start = hours.hour
    where not hours.is_after_break
)

select
    to_timestamp(hour * 3600) as started_at,
    to_timestamp((hour + 5) * 3600) as ended_at,
    client
from starts
order by hour, client
