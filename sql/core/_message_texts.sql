-- The text blocks of each message, joined. A response is known by its call, any other message by its position.
--
-- grain: call_key, position

select
    call_key,
    case when call_key is null then _texts.position end as position,
    string_agg(text, chr(10) order by _texts.position, block_number) as text
from _texts
where block_type = 'text'
group by all
