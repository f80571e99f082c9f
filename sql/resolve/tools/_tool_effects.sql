-- What tools say that they did to files and repositories, with the call that did it.
--
-- A note belongs to the nearest earlier call of its id in its thread, or else to the call of the result that it is on.
--
-- grain: file_id, byte_offset, kind, note_number

with noted as (
    select
        thread_key,
        file_id,
        byte_offset,
        note_number,
        position,
        ts,
        kind,
        detail,
        detail ->> 'tool_use_id' as tool_use_id
    from _notes
    where kind in ('file_change', 'file_read', 'git', 'commit')
),

keyed as (
    select
        noted.*,
        coalesce(uses.tool_key, results.tool_key) as tool_key
    from noted
    asof left join _use_lines as uses
        on
            noted.thread_key = uses.thread_key
            and noted.tool_use_id = uses.tool_use_id
            and noted.byte_offset >= uses.byte_offset
    left join (select distinct * from _tool_mentions where place = 'result') as results
        on
            noted.thread_key = results.thread_key
            and noted.byte_offset = results.byte_offset
            and noted.tool_use_id = results.tool_use_id
)

select
    keyed.file_id,
    keyed.byte_offset,
    keyed.kind,
    keyed.note_number,
    keyed.ts,
    keyed.detail,
    uses.tool_call_id
from keyed
inner join _tool_uses as uses on keyed.tool_key = uses.tool_key
-- A capture and its transcript can tell of one call in records that have different ids.
qualify keyed.thread_key = arg_min(keyed.thread_key, keyed.position) over (partition by keyed.tool_key, keyed.kind)
