-- A turn's key cannot be worked out from its row, so it is taken from a newer export if one has the turn.

with known as (
    select
        session_id,
        turn_number,
        min(turn_id) as turn_id
    from keyed.turns
    group by all
)

select
    turns.*,
    coalesce(known.turn_id, 'p' || left(md5(coalesce(lines.line_id, '0 ' || turns.session_id)), 20)) as turn_id
from keyless.turns as turns
left join _lines as lines using (export_number, file_id, byte_offset)
left join known on turns.session_id = known.session_id and turns.turn_number = known.turn_number
