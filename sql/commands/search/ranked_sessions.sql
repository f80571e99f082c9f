-- The sessions that have hits, each with a score and the text of its best hit.
--
-- A title or a prompt says more of what a session was about than a tool's output does, and each further hit of one
-- kind adds less than the one before.

with by_kind as (
    select
        session_id,
        case
            when kind = 'title' then 16
            when kind in ('prompt', 'recap') then 8
            when kind = 'answer' then 3
            else 1
        end as weight,
        count(*) as hits,
        max(ts) as last_ts,
        arg_max(text, (epoch_us(ts), position, block_index, byte_offset, text)) as text
    from hits
    group by session_id, weight
),

by_session as (
    select
        session_id,
        sum(hits)::bigint as hits,
        round(sum(weight * ln(1 + hits)), 2) as score,
        max(last_ts) as ts,
        -- The title is shown anyway.
        arg_max(text, weight % 16) as text
    from by_kind
    group by session_id
)

select
    by_session.session_id,
    sessions.title,
    sessions.project,
    by_session.ts,
    by_session.hits,
    by_session.score,
    by_session.text
from by_session
left join sessions on by_session.session_id = sessions.session_id
