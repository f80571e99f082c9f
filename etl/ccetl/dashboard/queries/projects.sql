-- The nine costliest projects by their folder's name alone, and the rest together.

with ranked as (
    select
        *,
        least(row_number() over (order by round(cost_usd, 9) desc, project asc), 10) as place
    from cost_by_project
    where cost_usd is not null
)

select
    count(*) > 1 as is_rest,
    case when is_rest then format('{:,} others', count(*)) else parse_filename(min(project)) end as name,
    sum(sessions)::bigint as sessions,
    sum(cost_usd) as cost_usd
from ranked
group by place
order by place
