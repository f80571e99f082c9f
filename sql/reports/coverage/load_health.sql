-- Was everything loaded and understood, and which figures are incomplete?
--
-- Every check has its row, with a count of 0 where it found nothing. Records are counted in the current version of
-- each log.
--
-- grain: topic
-- exports: topic
-- column topic: The check's fixed name, such as malformed_records.
-- column finding: What was counted. It names the first few unknown types and unpriced models.
-- column count: How many there are.
-- column needs_attention: Whether there are any, and they can leave something out of the totals.
-- column advice: What it means, or what to do.

with checks (check_order, topic, finding, is_serious, advice) as (
    values
    (
        1, 'malformed_records', 'Lines that are not JSON records', true,
        'They are stored, and in no total. See events where status = ''malformed''.'
    ),
    (
        2, 'oversized_records', 'Records too large to parse', true,
        'They are stored, and in no total. See events where status = ''oversized''.'
    ),
    (
        3, 'unknown_types', 'Records of a type that ccetl does not know', true,
        'They are in events only. A newer ccetl may read them after `ccetl rebuild`.'
    ),
    (
        4, 'unpriced_calls', 'Calls to a model with no price', true,
        'Costs leave them out. Add the model to prices.csv in the warehouse.'
    ),
    (
        5, 'repaired_records', 'Records read after a repair', false,
        'They count as usual, and their original bytes are kept.'
    ),
    (
        6, 'pending_bytes', 'Bytes in unfinished last lines', false,
        'They are stored, and a sync loads each line once it is complete.'
    ),
    (
        7, 'lower_bound_calls', 'Calls with no final output count', false,
        'Their output tokens and cost are lower bounds. See usage where not output_is_final.'
    ),
    (
        8, 'calls_without_result', 'Tool calls with no result', false,
        'The session is still running, or it ended during the call.'
    ),
    (
        9, 'dangling_parents', 'Records whose parentUuid is in no log', false,
        'No total depends on it: ccetl orders records by their place in the file.'
    ),
    (
        10, 'impossible_counts', 'Calls with a count that is negative, absurdly large or no number', true,
        'It reads as 0, so totals may be short. See usage where has_impossible_count.'
    ),
    (
        11, 'unlogged_subagents', 'Subagents that left no log', false,
        'Totals leave out their calls, and so are lower bounds. See subagents where not is_logged.'
    )
),

record_groups as (
    select
        status,
        case when category = 'unknown' then type end as unknown_type,
        is_dangling,
        count(*) as records
    from event_shapes
    group by all
),

call_groups as (
    select
        case when cost_usd is null then coalesce(model, '(no model)') end as unpriced_model,
        output_is_final,
        has_impossible_count,
        count(*) as calls
    from usage
    group by all
),

findings (topic, name, amount) as (
    select
        unnest([
            status || '_records',
            case when is_dangling then 'dangling_parents' end,
            case when unknown_type is not null then 'unknown_types' end
        ]),
        unnest([null, null, unknown_type]),
        records
    from record_groups
    union all
    select
        unnest([
            case when not output_is_final then 'lower_bound_calls' end,
            case when unpriced_model is not null then 'unpriced_calls' end,
            case when has_impossible_count then 'impossible_counts' end
        ]),
        unnest([null, unpriced_model, null]),
        calls
    from call_groups
    union all
    select
        'pending_bytes',
        null,
        bytes_pending
    from files
    where is_current
    union all
    select
        'calls_without_result',
        null,
        count(*)
    from tool_calls
    where outcome = 'no_result'
    union all
    select
        'unlogged_subagents',
        null,
        count(*)
    from subagents
    where not is_logged
),

totals as (
    select
        topic,
        sum(amount)::bigint as amount,
        list_sort(list_distinct(list(name))) as names
    from findings
    group by topic
)

select
    checks.topic,
    checks.finding || case
        when len(totals.names) > 5 then ': ' || array_to_string(totals.names[:5], ', ') || ' and more'
        when len(totals.names) > 0 then ': ' || array_to_string(totals.names, ', ')
        else ''
    end as finding,
    coalesce(totals.amount, 0) as count,
    checks.is_serious and coalesce(totals.amount, 0) > 0 as needs_attention,
    checks.advice
from checks
left join totals on checks.topic = totals.topic
order by checks.check_order
