-- When was each machine or person last heard from?
--
-- With `--from`, each source is judged by its own exports, even where its sessions count for another, and filters
-- do not apply.
--
-- main: source, last_ts, days_behind, exported_on, prices
-- grain: source
-- exports: source, prices
-- column source: The machine, or an export's label.
-- column last_ts: Its latest activity.
-- column days_behind: Days from then to the latest activity of any source.
-- column exported_on: The UTC day of its latest export. Null in a warehouse.
-- column prices: A fingerprint of the prices that its latest export was made with. Null where exported_on is.

select
    source,
    max(ended_at) as last_ts,
    date_diff('day', last_ts, max(last_ts) over ()) as days_behind,
    null::date as exported_on,
    null::varchar as prices
from sessions
group by source
order by last_ts asc nulls first, source asc
