-- What the period's calls cost, by the next commit of their session.
--
-- The parameters list the commits that were made by hand. Such a commit takes the calls before it that would
-- otherwise count for the next logged commit after it, or for none.

with by_hand as (
    select
        unnest($session_ids::varchar[]) as session_id,
        -- Git keeps whole seconds.
        to_timestamp(unnest($times::bigint[]) + 1) as ts,
        unnest($next_commit_ids::varchar[]) as next_commit_id,
        generate_subscripts($session_ids::varchar[], 1) - 1 as number
),

assigned as (
    select
        calls.session_id,
        calls.commit_id,
        if(calls.commit_id is not distinct from next_by_hand.next_commit_id, next_by_hand.number, null) as number,
        calls.cost_usd
    from usage as calls
    asof left join by_hand as next_by_hand
        on calls.session_id = next_by_hand.session_id and calls.ts < next_by_hand.ts
)

select
    session_id,
    commit_id,
    number,
    count(*) as calls,
    sum(cost_usd) as cost_usd
from assigned
group by all
union all
-- The second of two commits that one response made has no calls.
select
    session_id,
    commit_id,
    null as number,
    0 as calls,
    0 as cost_usd
from commits
order by all
