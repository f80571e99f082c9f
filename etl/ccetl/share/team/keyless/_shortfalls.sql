-- With no manifest, a missing month shows only where two tables disagree. A filter can make them too.

with counts as (
    select
        export_number,
        count(*) as calls,
        0 as expected
    from keyless.usage
    where session_id is not null
    group by all
    union all
    select
        export_number,
        0 as calls,
        sum(calls) as expected
    from keyless.sessions
    where session_id is not null
    group by all
)

select export_number
from counts
group by all
having sum(calls) != sum(expected)
