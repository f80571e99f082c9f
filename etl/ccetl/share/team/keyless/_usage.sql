-- Each call with its keys. Where a gateway reused a message id, the calls differ in their input.

with told_apart as (
    select
        *,
        case
            when message_id is null and request_id is null then concat_ws(' ', session_id, agent_id, byte_offset)
            when request_id is null and count(*) over same_id > 1
                then concat_ws(
                    ' ', input_tokens, cache_read_tokens, cache_write_tokens, nullif(row_number() over same_input, 1)
                )
        end as distinction
    from keyless.usage
    window
        same_id as (partition by export_number, message_id, call_index),
        same_input as (
            partition by export_number, message_id, call_index, input_tokens, cache_read_tokens, cache_write_tokens
            order by ts, byte_offset
        )
)

select
    * exclude (distinction),
    'c' || left(md5(concat_ws(' ', coalesce(message_id, request_id), distinction, nullif(call_index, 0))), 20)
        as call_id
from told_apart
