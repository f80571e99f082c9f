-- Each round of a subagent's work, as its own thread tells it. A message to the agent starts a new round.
--
-- The report is the first hand-back that was accepted, a teammate's last message to its lead, or else the last text.
--
-- grain: session_id, agent_id, round

with hand_backs as (
    select
        handed.session_id,
        handed.thread_agent_id as agent_id,
        handed.position,
        handed.ts,
        handed.text
    from _agent_events as handed
    inner join _agent_events as answer on handed.tool_key = answer.tool_key
    where handed.event = 'hand_back' and answer.event = 'hand_back_answer' and answer.status = 'accepted'
),

responses as (
    select
        call_key,
        session_id,
        agent_id,
        position,
        ts,
        call_type,
        stop_reason
    from _calls
    where agent_id is not null and call_index = 0
),

answers as (
    select
        kept.call_key,
        max(kept.ts) as ts,
        string_agg(texts.text, chr(10) order by kept.position, kept.block_number) as text
    from stored.texts as texts
    inner join _texts as kept
        on
            texts.file_id = kept.file_id
            and texts.byte_offset = kept.byte_offset
            and texts.block_number = kept.block_number
    where kept.agent_id is not null and kept.role = 'assistant' and kept.block_type = 'text' and texts.text != ''
    group by all
),

story as (
    select
        session_id,
        thread_agent_id as agent_id,
        position,
        ts,
        case when event = 'brief' then 'brief' else 'sent' end as step,
        text
    from _agent_events
    where thread_agent_id is not null and (event = 'brief' or (event = 'message' and status = 'to_lead'))
    union all by name
    select
        *,
        'hand_back' as step
    from hand_backs
    union all by name
    select
        responses.session_id,
        responses.agent_id,
        responses.position,
        coalesce(answers.ts, responses.ts) as ts,
        case
            when responses.call_type = 'response' and responses.stop_reason = 'end_turn' then 'end_turn'
            else 'response'
        end as step,
        case when responses.call_type = 'response' then answers.text end as text
    from responses
    left join answers on responses.call_key = answers.call_key
    union all by name
    select
        session_id,
        agent_id,
        position,
        ts,
        'tool_use' as step
    from _tool_uses
    where agent_id is not null and tool_action is distinct from 'hosted'
),

numbered as (
    select
        *,
        sum((step = 'brief')::int) over (partition by session_id, agent_id order by position) as round
    from story
)

select
    session_id,
    agent_id,
    round,
    arg_min(text, position) filter (where step = 'brief') as brief,
    arg_min(ts, position) as started_at,
    bool_or(step = 'hand_back') as has_handed_back,
    bool_or(step = 'sent') as has_sent,
    -- Routers write end_turn on a response that calls a tool, which on the same line sorts after it.
    has_handed_back or has_sent or arg_max(step, (position, step)) = 'end_turn' as has_finished,
    case
        when has_handed_back then arg_min(text, position) filter (where step = 'hand_back')
        when has_sent then arg_max(text, position) filter (where step = 'sent')
        else arg_max(text, position) filter (where step in ('response', 'end_turn'))
    end as report,
    case
        when has_handed_back then arg_min(ts, position) filter (where step = 'hand_back')
        when has_sent then arg_max(ts, position) filter (where step = 'sent')
        else arg_max(ts, position) filter (where step in ('response', 'end_turn'))
    end as reported_at,
    max(position) % (1::bigint << 40) as last_byte_offset
from numbered
group by session_id, agent_id, round
