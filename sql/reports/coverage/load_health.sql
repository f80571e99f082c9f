-- Was everything loaded and understood, and which figures are incomplete?
--
-- Every check has its row, with a count of 0 where it found nothing. Records are counted in the current version of
-- each log.
--
-- main: finding, count, needs_attention, topic
-- grain: topic
-- exports: topic
-- column topic: The check's fixed name, such as malformed_records.
-- column finding: What was counted. It names the first few unknown types and unpriced models.
-- column count: How many there are.
-- column needs_attention: Whether there are any, and they can leave something out of the totals.
-- column advice: What it means, or what to do.

with calls as (
    select
        unnest(_totals(usage)),
        list_distinct(list(case when cost_usd is null then coalesce(model, '(no model)') end)) as unpriced_models,
        -- These models can be used only on a subscription.
        bool_and(regexp_matches(coalesce(model, ''), 'codex-auto-review|-spark\b')) filter (where cost_usd is null)
            as are_unpublished,
        count(*) filter (where has_impossible_count) as impossible_counts
    from usage
),

checks (check_order, topic, finding, is_serious, advice, amount, names) as (
    values
    (
        4, 'unpriced_calls', 'Calls to a model with no price', (select are_unpublished is not true from calls),
        case
            when (select are_unpublished from calls) then 'Costs leave them out. OpenAI has no published price for it.'
            else 'Costs leave them out. Add the model to prices.csv in the warehouse.'
        end,
        (select unpriced_calls from calls), (select unpriced_models from calls)
    ),
    (
        7, 'lower_bound_calls', 'Calls with no final output count', false,
        'Their output tokens and cost are lower bounds. See usage where not output_is_final.',
        (select lower_bound_calls from calls), []
    ),
    (
        10, 'impossible_counts', 'Calls with a count that is negative, absurdly large or no number', true,
        'It reads as 0, so totals may be short. See usage where has_impossible_count.',
        (select impossible_counts from calls), []
    ),
    (
        11, 'unlogged_subagents', 'Subagents that left no log', false,
        'Totals leave out their calls, and so are lower bounds. See subagents where not is_logged.',
        (select count(*) from subagents where not is_logged), []
    )
)

select
    topic,
    concat(
        finding,
        ': ' || nullif(array_to_string(list_sort(names)[:5], ', '), ''),
        case when len(names) > 5 then ' and more' end
    ) as finding,
    amount as count,
    is_serious and amount > 0 as needs_attention,
    advice
from (
    select * from checks
    union all by name
    select * from _source_checks
) as all_checks
order by check_order
