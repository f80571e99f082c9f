-- What differs between the shapes of two requests that followed each other in a thread.
--
-- A deferred tool is sent after the cached start of the prompt, so it is named, but never blamed for a miss.
--
-- grain: previous_shape_key, shape_key

with pairs as (
    select distinct
        previous_shape_key,
        shape_key
    from _call_steps
    where shape_key != previous_shape_key
),

compared as (
    select
        pairs.previous_shape_key,
        pairs.shape_key,
        items.kind = 'system_prompt' as is_prompt,
        case when items.tool is null then items.name else concat('mcp__', items.name, '__', items.tool) end as label,
        bool_and(items.is_deferred) as is_deferred,
        case
            when bool_and(items.shape_key = pairs.shape_key) then 'added'
            when bool_and(items.shape_key = pairs.previous_shape_key) then 'removed'
            when count(distinct hash(items.text_key, items.is_deferred)) > 1 then 'changed'
        end as change
    from pairs
    cross join unnest([pairs.previous_shape_key, pairs.shape_key]) as sides (shape_key)
    inner join _shape_items as items on sides.shape_key = items.shape_key
    group by pairs.previous_shape_key, pairs.shape_key, is_prompt, label
)

select
    previous_shape_key,
    shape_key,
    case
        when bool_or(change is not null and not is_prompt and not is_deferred) then 'tools_changed'
        when bool_or(change is not null and is_prompt) then 'system_changed'
        when not bool_or(change is not null) then 'tools_changed'
    end as cause,
    coalesce(nullif(concat_ws(
        '; ',
        'added ' || string_agg(label, ', ' order by label) filter (where change = 'added'),
        'removed ' || string_agg(label, ', ' order by label) filter (where change = 'removed'),
        'changed ' || string_agg(label, ', ' order by is_prompt desc, label) filter (where change = 'changed')
    ), ''), 'changed the order of the tools') as request_change
from compared
group by previous_shape_key, shape_key
