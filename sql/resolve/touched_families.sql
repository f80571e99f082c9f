-- The files of each cached family whose number is in `touched`.

select
    members.segment,
    members.family,
    list({ 'file_id': members.file_id, 'size': members.size, 'batches': members.batches }) as files
from cached.members as members
semi join touched on members.family = touched.family
group by all
