-- How do the assistant lines in the logs come down to the billed calls and their cost?
--
-- The first step is what a sum over the lines of all stored files would give. With the steps after it, it adds up to
-- the last, which is the total of usage. A line is priced at its call's rates, and a filter picks it with its call.
--
-- Repeats are a response's further lines in its own file, and copies are its lines in other files. Synthetic lines are
-- written by the client. Side calls, such as an advisor's, are billed and have no assistant line of their own. An
-- assistant record with no message reports no usage, and is in no step.
--
-- grain: step_number, step
-- column step_number: The order of the steps, from 1.
-- column step: assistant_lines, less_repeats, less_copies, less_synthetic, plus_side_calls or billed_calls.
-- column calls: The lines or calls that the step adds, or takes away if negative.
-- column output_tokens: Their output tokens.
-- column cost_usd: Their cost at list price, without the calls that have no price.
-- column unpriced_calls: How many of them have no price.

with billed as materialized (
    select
        *,
        call_type = 'response' as has_line
    from _usage
    where _in_scope(source, project, session_id, ts)
),

entries as (
    select
        case when lines.thread_key = billed.thread_key then 'own_line' else 'copied_line' end as entry,
        lines.output_tokens,
        lines.input_tokens * billed.input_rate
        + lines.output_tokens * billed.output_rate
        + lines.cache_read_tokens * billed.cache_read_rate
        + lines.cache_write_5m_tokens * billed.cache_write_5m_rate
        + lines.cache_write_1h_tokens * billed.cache_write_1h_rate
        + lines.web_searches * billed.web_search_rate as cost_usd
    from _call_lines as lines
    inner join billed on lines.call_key = billed.call_key and lines.call_index = billed.call_index
    where lines.call_type = 'response'
    union all
    select
        'synthetic_line' as entry,
        lines.output_tokens,
        0 as cost_usd
    from stored.calls as lines
    inner join _threads as threads on lines.thread_key = threads.thread_key
    where lines.call_type = 'synthetic' and _in_scope(threads.source, threads.project, threads.session_id, lines.ts)
    union all
    select
        case when has_line then 'response' else 'side_call' end as entry,
        output_tokens,
        cost_usd
    from billed
),

totals as (
    select
        entry,
        count(*) as calls,
        sum(output_tokens) as output_tokens,
        sum(cost_usd) as cost_usd,
        count(*) - count(entries.cost_usd) as unpriced_calls
    from entries
    group by entry
),

steps (step_number, step, added, subtracted) as (
    values
    (1, 'assistant_lines', ['own_line', 'copied_line', 'synthetic_line'], []),
    (2, 'less_repeats', ['response'], ['own_line']),
    (3, 'less_copies', [], ['copied_line']),
    (4, 'less_synthetic', [], ['synthetic_line']),
    (5, 'plus_side_calls', ['side_call'], []),
    (6, 'billed_calls', ['response', 'side_call'], [])
),

terms as (
    select
        steps.step_number,
        steps.step,
        totals.*,
        list_contains(steps.added, totals.entry)::int - list_contains(steps.subtracted, totals.entry)::int as sign
    from steps
    cross join totals
)

select
    step_number,
    step,
    sum(sign * calls)::bigint as calls,
    sum(sign * output_tokens)::bigint as output_tokens,
    sum(sign * coalesce(cost_usd, 0)) as cost_usd,
    sum(sign * unpriced_calls)::bigint as unpriced_calls
from terms
group by all
order by step_number
