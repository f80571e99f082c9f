-- What the client put into a thread's context, with the first and the last call that carried it.
--
-- It stays until a compaction, or until it is removed or loaded again. Each output of a hook adds to the earlier ones.
-- The system prompt and the tools are sent anew with each request, so they last as long as the requests keep a shape.
--
-- grain: thread_id, first_call_number, last_call_number, kind, name, part

with stops as (
    select
        thread_id,
        position,
        ts,
        call_number,
        compactions_before,
        max(call_number) over stretch as last_call_number,
        max(ts) over stretch as last_ts
    from _call_steps
    where call_number is not null
    window stretch as (partition by thread_id, compactions_before)
    union all by name
    select
        thread_id,
        position
    from _notes
    where kind = 'compaction'
),

-- Materialized, or the detail would be parsed again for each of its items.
loads as materialized (
    select
        notes.file_id,
        notes.client,
        notes.source,
        notes.project,
        notes.session_id,
        notes.agent_id,
        notes.note_number,
        notes.position,
        stops.* exclude (position),
        notes.detail ->> 'change' as change,
        notes.detail ->> 'part' as part,
        from_json(
            notes.detail -> 'items',
            '[{"kind": "varchar", "name": "varchar", "chars": "bigint", "tool": "varchar", "label": "varchar"}]'
        ) as loaded
    from (select * from _notes where kind = 'context') as notes
    asof inner join stops on notes.thread_id = stops.thread_id and notes.position < stops.position
    where stops.call_number is not null
),

items as (
    select
        * exclude (loaded),
        unnest(loaded, recursive := true) as item
    from loads
),

spans as (
    select
        * exclude (call_number, last_call_number),
        call_number as first_call_number,
        coalesce(case when kind != 'hook' then lead(call_number) over reloads - 1 end, items.last_call_number)
            as last_call_number
    from items
    where name is not null
    window reloads as (
        partition by thread_id, compactions_before, kind, name, part, tool order by position, note_number
    )
),

shape_runs as (
    select
        *,
        sum((shape_key is distinct from previous_shape_key)::int) over (partition by thread_id order by call_number)
            as run_number
    from _call_steps
    where call_number is not null and shape_key is not null
),

shape_spans as (
    select
        runs.thread_id,
        runs.shape_key,
        arg_min(columns(['file_id', 'client', 'source', 'project', 'session_id', 'agent_id']), runs.position),
        min(runs.position) as position,
        min(runs.call_number) as first_call_number,
        max(runs.call_number) as last_call_number,
        min(runs.ts) as ts,
        max(runs.ts) as last_ts
    from shape_runs as runs
    inner join (select call_key, call_index, thread_key from _calls) as calls
        on runs.call_key = calls.call_key and runs.call_index = calls.call_index
    inner join _threads as threads on calls.thread_key = threads.thread_key
    group by runs.thread_id, runs.shape_key, runs.run_number, runs.compactions_before
),

all_spans as (
    select *
    from spans
    where change != 'remove' and last_call_number >= first_call_number
    union all by name
    select
        shape_spans.*,
        shape_items.* exclude (shape_key),
        true as is_in_prefix
    from shape_spans
    inner join _shape_items as shape_items on shape_spans.shape_key = shape_items.shape_key
    where not shape_items.is_deferred
)

select
    thread_id,
    first_call_number,
    last_call_number,
    kind,
    name,
    part,
    arg_min(columns(['file_id', 'client', 'source', 'project', 'session_id', 'agent_id']), position),
    min(ts) as ts,
    min(last_ts) as last_ts,
    min(label) as label,
    sum(chars)::bigint as chars,
    bool_or(is_in_prefix is true) as is_in_prefix
from all_spans
group by thread_id, first_call_number, last_call_number, kind, name, part
