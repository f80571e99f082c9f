-- What filled the context?
--
-- Each call's prompt is set against the one before it in its thread. The growth goes first to that call's output. The
-- rest goes to the tools that it called, by the length of their results, or else to prompts.
--
-- main: origin, tool_name, tokens, carried_tokens, share
-- grain: origin, tool_name
-- exports: origin, tool_name
-- column origin: start (the system prompt, tools, listings and first prompt, or what a fork inherited), compaction,
--   earlier (from before the period), output, tool_result, prompt (with whatever the client attached) or cleared.
-- column tool_name: The tool, for tool_result.
-- column tokens: Tokens that it added. Negative for cleared, where a prompt shrank with no compaction.
-- column carried_tokens: Each of them, once for every call that carried it. They add up to all the prompts.
-- column share (share): Its share of those, from 0 to 1.

with steps as (
    select
        call_number,
        is_after_compaction,
        lag(call_id) over stretch as previous_call_id,
        context_tokens - lag(context_tokens, 1, 0) over stretch as growth,
        greatest(least(lag(output_tokens, 1, 0) over stretch, growth), 0) as output_growth,
        count(*) over (stretch rows between current row and unbounded following) as carriers
    from usage
    where call_number is not null
    window stretch as (partition by thread_id, compactions_before order by call_number)
),

results as (
    select
        call_id,
        tool_name,
        sum(result_chars) / sum(sum(result_chars)) over (partition by call_id) as weight
    from tool_calls
    where result_chars > 0
    group by call_id, tool_name
),

pieces as (
    select
        case
            when steps.is_after_compaction then 'compaction'
            when steps.call_number = 1 then 'start'
            when steps.previous_call_id is null then 'earlier'
            when steps.growth < 0 then 'cleared'
            when results.call_id is null then 'prompt'
            else 'tool_result'
        end as origin,
        results.tool_name,
        (steps.growth - steps.output_growth) * coalesce(results.weight, 1) as tokens,
        steps.carriers
    from steps
    left join results on steps.previous_call_id = results.call_id and steps.growth >= 0
    union all by name
    select
        'output' as origin,
        output_growth as tokens,
        carriers
    from steps
)

select
    origin,
    tool_name,
    sum(pieces.tokens)::bigint as tokens,
    sum(pieces.tokens * carriers)::bigint as carried_tokens,
    carried_tokens / sum(carried_tokens) over () as share
from pieces
where pieces.tokens != 0
group by origin, tool_name
order by carried_tokens desc, origin asc, tool_name asc
