-- Worked out again at the reader's prices. Only the export knows whether the spawning call named a model.
select repriced.* replace (asked.is_model_in_call as is_model_in_call)
from repriced
left join (
    select
        thread_id,
        bool_or(is_model_in_call) as is_model_in_call
    from exported.repriced_subagents
    group by thread_id
) as asked on repriced.thread_id = asked.thread_id
