-- Each subagent with its latest report, and what became of that.
--
-- grain: session_id, agent_id

with latest_rounds as (
    select
        *,
        first_value(brief) over earlier as first_brief,
        count(report) over earlier > 0 as is_resumed
    from _agent_rounds
    window
        earlier as (partition by session_id, agent_id order by round rows between unbounded preceding and 1 preceding)
    qualify round = max(round) over (partition by session_id, agent_id)
),

stale_news as (
    select news.event_key
    from _agent_news as news
    inner join latest_rounds as latest on news.session_id = latest.session_id and news.agent_id = latest.agent_id
    left join _agent_rounds as earlier
        on news.session_id = earlier.session_id and news.agent_id = earlier.agent_id and news.text = earlier.report
    where
        latest.is_resumed
        and (news.ts < latest.started_at or (earlier.round < latest.round and news.text is distinct from latest.report))
),

current_news as (
    select
        news.*,
        coalesce(agents.workflow_run_id, agents.parent_agent_id, 'main') as caller,
        news.status = 'completed' and news.recipient is not null and case
            -- After a hand-back, a notification may carry only what the agent said later.
            when news.event = 'notification' and latest.has_handed_back then contains(news.text, trim(latest.report))
            when news.event = 'teammate_report' and latest.has_sent then contains(news.text, trim(latest.report))
            when news.event = 'notification' then news.text is not null or latest.report is null
            when news.event = 'workflow_done' then latest.has_finished
            else true
        end as is_delivery
    from _agent_news as news
    inner join _agents as agents on news.session_id = agents.session_id and news.agent_id = agents.agent_id
    left join latest_rounds as latest on news.session_id = latest.session_id and news.agent_id = latest.agent_id
    anti join stale_news on news.event_key = stale_news.event_key
),

endings as (
    select
        session_id,
        agent_id,
        bool_or(status = 'completed' and event != 'workflow_done') as is_completed,
        arg_max(status, (ts, position)) filter (where status != 'completed' and event != 'task_output') as failure,
        arg_max(text, (recipient is not null, position)) filter (where status = 'completed') as told_report,
        arg_max(text, position) filter (where event = 'journal') as journal_report,
        min(ts) filter (where event != 'task_output' or status = 'completed') as told_at,
        arg_max(columns(['reported_tokens', 'reported_tool_calls', 'reported_duration_ms']), (ts, position)),
        bool_or(is_delivery and recipient = caller) as is_delivered,
        arg_min(recipient, (recipient != caller, position)) filter (where is_delivery) as delivered_to
    from current_news
    group by all
),

judged as (
    select
        agents.* exclude (prompt),
        coalesce(agents.prompt, latest.first_brief, latest.brief) as prompt,
        coalesce(latest.has_finished, false) or coalesce(endings.is_completed, false) as has_finished,
        endings.failure,
        -- A capture leaves out some of an agent's lines, so there the caller's copy is the better one.
        case
            when endings.journal_report is not null then endings.journal_report
            when agents.has_transcript or latest.has_handed_back then coalesce(latest.report, endings.told_report)
            else coalesce(endings.told_report, latest.report)
        end as report,
        case
            when agents.has_transcript then latest.reported_at
            else coalesce(endings.told_at, latest.reported_at)
        end as reported_at,
        greatest(agents.last_ts, case when agents.has_transcript then null else endings.told_at end) as ended_at,
        endings.reported_tokens,
        endings.reported_tool_calls,
        endings.reported_duration_ms,
        endings.is_delivered,
        endings.delivered_to
    from _agents as agents
    left join latest_rounds as latest on agents.session_id = latest.session_id and agents.agent_id = latest.agent_id
    left join endings on agents.session_id = endings.session_id and agents.agent_id = endings.agent_id
),

children as (
    select
        session_id,
        parent_agent_id,
        max(case
            when has_finished or failure is not null then ended_at
            else timestamptz 'infinity'
        end) as running_until
    from judged
    group by all
)

select
    judged.* exclude (has_finished, failure, is_delivered),
    case when judged.has_finished then 'finished' else coalesce(judged.failure, 'unfinished') end as status,
    case
        when not judged.has_spawning_call then 'unknown'
        when judged.is_delivered then 'delivered'
        when judged.delivered_to is not null then 'misdelivered'
        when judged.has_finished then 'undelivered'
        else 'unfinished'
    end as delivery,
    judged.has_finished and coalesce(children.running_until > judged.reported_at, false) as returned_early
from judged
left join children on judged.session_id = children.session_id and judged.agent_id = children.parent_agent_id
