-- Each set of files that hold a message in common, with the session that each file belongs to.
--
-- grain: holders

with held as (
    select
        call_key as message_key,
        file_id
    from stored.calls
    union
    select
        message_key,
        file_id
    from stored.user_lines
    union
    select
        renamed_key as message_key,
        file_id
    from stored.user_lines
    where renamed_key is not null
),

repeated as (
    select *
    from held
    qualify count(*) over (partition by message_key) > 1
),

by_message as (
    select
        repeated.message_key,
        list({ 'file_id': repeated.file_id, 'session_id': holder.session_id } order by repeated.file_id) as holders
    from repeated
    inner join resolved.files as holder on repeated.file_id = holder.file_id
    group by all
)

select distinct holders
from by_message
