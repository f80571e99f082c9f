-- The headline figures, and the days that they cover.

select
    * exclude (first_ts, last_ts),
    first_ts::date as first_day,
    last_ts::date as last_day,
    current_date as today,
    current_setting('timezone') as timezone
from usage_summary
