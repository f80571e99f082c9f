-- Each call, with the likeliest reason that its thread's cache could have been lost, whether or not it was.
--
-- grain: call_key, call_index

with steps as (
    select
        steps.*,
        preludes.events,
        changes.cause as shape_event,
        changes.request_change,
        lag(steps.gap_ms) over thread as previous_gap_ms,
        -- Older clients gave every response that they copied on a resume the same time, but the prompts kept theirs.
        (epoch_ms(preludes.prompt_ts) - lag(epoch_ms(preludes.prompt_ts) ignore nulls) over thread) / (
            steps.call_number
            - lag(case when preludes.prompt_ts is not null then steps.call_number end ignore nulls) over thread
        ) as mean_gap_ms
    from _call_steps as steps
    left join _call_preludes as preludes on steps.call_key = preludes.call_key and steps.call_index = 0
    left join _shape_changes as changes
        on steps.previous_shape_key = changes.previous_shape_key and steps.shape_key = changes.shape_key
    window thread as (partition by steps.thread_id, steps.call_number is null order by steps.position)
)

select
    * exclude (events, shape_event, previous_gap_ms, mean_gap_ms),
    case
        when coalesce(call_number, 1) = 1 then null
        when canonical_model != previous_model then 'model_changed'
        when is_after_compaction then 'compaction'
        when coalesce(nullif(gap_ms, 0), mean_gap_ms) > coalesce(lifetime_ms, 300000) then 'expiry'
        when version != previous_version then 'client_upgrade'
        when shape_event is not null then shape_event
        when effort != previous_effort then 'effort_changed'
        when is_fast != was_fast then 'speed_changed'
        when previous_gap_ms = 0 and gap_ms > 0 then 'resume'
        else list_filter(
            ['microcompaction', 'tools_loaded', 'resume', 'interrupt', 'api_error', 'editor_context', 'notification'],
            lambda event: list_contains(events, event)
        )[1]
    end as cache_event
from steps
