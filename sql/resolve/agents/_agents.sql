-- Each subagent's place in its session's tree. root_tool_key is the main thread's call that set it off.
--
-- grain: session_id, agent_id

with recursive metas as (
    select *
    from _agent_events
    where event = 'meta'
    qualify row_number() over (
        partition by agent_session_id, agent_id order by is_capture asc, file_version desc, position asc
    ) = 1
),

own_threads as (
    select
        session_id,
        agent_id,
        arg_min(file_id, position) as file_id,
        arg_min(byte_offset, position) as byte_offset,
        arg_min(client, position) as client,
        arg_min(source, position) as source,
        arg_min(project, position) as project,
        arg_min(workflow_run_id, position) as workflow_run_id,
        min(first_ts) as first_ts,
        max(last_ts) as last_ts,
        bool_or(not is_capture and not is_relayed) as has_transcript
    from _threads
    where agent_id is not null
    group by all
),

own_sessions as (
    select
        tool_key,
        min(session_id) as session_id
    from _teammate_sessions
    group by all
),

first_mentions as (
    select *
    from _agent_events
    where event in ('meta', 'receipt', 'result')
    qualify row_number() over (partition by agent_session_id, agent_id order by position) = 1
),

agents as (
    select
        links.session_id,
        links.agent_id,
        coalesce(own.file_id, spawn.file_id, mention.file_id) as file_id,
        coalesce(own.byte_offset, spawn.byte_offset, mention.byte_offset) as byte_offset,
        coalesce(own.client, spawn.client, mention.client) as client,
        coalesce(own.source, spawn.source, mention.source) as source,
        coalesce(own.project, spawn.project, mention.project) as project,
        coalesce(own.first_ts, spawn.ts) as ts,
        own.last_ts,
        own.workflow_run_id,
        coalesce(own.has_transcript, false) as has_transcript,
        links.tool_key is not null as has_spawning_call,
        coalesce(links.tool_key, metas.tool_key) as tool_key,
        coalesce(spawn.tool_use_id, metas.tool_use_id) as tool_use_id,
        own.agent_id is not null or elsewhere.session_id is not null as is_logged,
        elsewhere.session_id as own_session_id,
        teammates.name as teammate_name,
        case
            when metas.agent_type = teammates.name then coalesce(spawn.agent_type, metas.agent_type)
            else coalesce(metas.agent_type, spawn.agent_type)
        end as agent_type,
        coalesce(metas.description, spawn.description) as description,
        spawn.agent_name,
        spawn.model as requested_model,
        spawn.text as prompt,
        coalesce(metas.parent_agent_id, spawn.thread_agent_id) as parent_agent_id,
        metas.depth as stated_depth,
        coalesce('background' in (metas.status, spawn.status), false) as is_background
    from _agent_spawns as links
    left join own_threads as own on links.session_id = own.session_id and links.agent_id = own.agent_id
    left join metas on links.session_id = metas.agent_session_id and links.agent_id = metas.agent_id
    left join _agent_events as spawn on links.tool_key = spawn.tool_key and spawn.event = 'spawn'
    left join _teammates as teammates on links.tool_key = teammates.tool_key
    left join own_sessions as elsewhere on links.tool_key = elsewhere.tool_key
    left join first_mentions as mention
        on links.session_id = mention.agent_session_id and links.agent_id = mention.agent_id
),

-- It starts from the agents whose parent is not loaded, so a loop of parents is never entered.
tree as (
    select
        agents.session_id,
        agents.agent_id,
        agents.tool_key as root_tool_key,
        agents.ts as root_ts,
        coalesce(agents.stated_depth, case when agents.parent_agent_id is null then 1 else 2 end) as depth
    from agents
    anti join agents as parents on agents.session_id = parents.session_id and agents.parent_agent_id = parents.agent_id
    union all
    select
        agents.session_id,
        agents.agent_id,
        tree.root_tool_key,
        tree.root_ts,
        coalesce(agents.stated_depth, tree.depth + 1) as depth
    from tree
    inner join agents on tree.session_id = agents.session_id and tree.agent_id = agents.parent_agent_id
)

select
    agents.* exclude (stated_depth),
    tree.root_tool_key,
    tree.root_ts,
    coalesce(tree.depth, agents.stated_depth) as depth
from agents
left join tree on agents.session_id = tree.session_id and agents.agent_id = tree.agent_id
