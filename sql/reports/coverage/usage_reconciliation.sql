-- How do the assistant lines in the logs come down to the billed calls and their cost?
--
-- The first step is what a sum over the lines of all stored files would give. With the steps after it, it adds up to
-- the last, which is the total of usage. A line is priced at its call's rates, and a filter picks it with its call.
--
-- Repeats are a response's further lines in its own file, and copies are its lines in other files. Synthetic lines are
-- written by the client. Side calls, such as an advisor's, are billed and have no assistant line of their own. An
-- assistant record with no message reports no usage, and is in no step. A subagent's line that its parent relayed is
-- an assistant line too, and the searches of a WebSearch call are charged to the line that asked.
--
-- main: step, calls, output_tokens, cost_usd
-- grain: step_number, step
-- exports: step
-- column step_number: The order of the steps, from 1.
-- column step: assistant_lines, less_repeats, less_copies, less_synthetic, plus_side_calls or billed_calls.
-- column calls: The lines or calls that the step adds, or takes away if negative.
-- column output_tokens: Their output tokens.
-- column cost_usd: Their cost, without the calls that have no price.
-- column unpriced_calls: How many of them have no price.
-- column lower_bound_calls: In the last step, the calls whose cost is only a lower bound. Otherwise null.

with entries as (
    select
        entry || '_line' as entry,
        lines as calls,
        output_tokens,
        cost_usd
    from response_lines
    union all
    select
        case when call_type = 'response' then 'response' else 'side_call' end as entry,
        1 as calls,
        output_tokens,
        cost_usd
    from usage
),

totals as (
    select
        entry,
        sum(calls) as calls,
        sum(output_tokens) as output_tokens,
        sum(cost_usd) as cost_usd,
        sum(case when entries.cost_usd is null then entries.calls else 0 end) as unpriced_calls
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
    sum(sign * unpriced_calls)::bigint as unpriced_calls,
    case when step = 'billed_calls' then (select _totals(usage).lower_bound_calls from usage) end as lower_bound_calls
from terms
group by step_number, step
order by step_number
