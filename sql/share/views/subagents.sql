-- Of the model that a subagent was asked to run on, an export holds only whether there was one.
select
    agents.*,
    asked.requested_model
from whole_subagents as agents
left join (
    select
        thread_id,
        any_value(logged_model) as requested_model
    from whole_repriced_subagents
    where is_model_in_call
    group by thread_id
) as asked on agents.thread_id = asked.thread_id
