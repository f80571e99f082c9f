-- Each text, thinking or other such block once.
--
-- grain: file_id, byte_offset, block_number

select
    texts.* exclude (call_key, content_key),
    coalesce(gateway.call_key, texts.call_key) as call_key,
    case when texts.call_key is null then 'user' else 'assistant' end as role,
    threads.source,
    threads.project,
    threads.session_id,
    threads.agent_id,
    threads.position + texts.byte_offset as position
from stored.texts as texts
inner join _threads as threads on texts.thread_key = threads.thread_key
left join _gateway_lines as gateway on texts.file_id = gateway.file_id and texts.byte_offset = gateway.byte_offset
anti join _text_copies as copies
    on
        texts.file_id = copies.file_id
        and texts.byte_offset = copies.byte_offset
        and texts.block_number = copies.block_number
