-- The checks of load_health that need the logs themselves. A team's exports have others in their place.
--
-- grain: topic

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
        5, 'repaired_records', 'Records read after a repair', false,
        'They count as usual, and their original bytes are kept.'
    ),
    (
        6, 'pending_bytes', 'Bytes in unfinished last lines', false,
        'They are stored, and a sync loads each line once it is complete.'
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
        12, 'possible_forks', 'Codex threads that are known only from saved output', false,
        'The first run of a fork includes its parent''s tokens. Load the rollouts too, or see may_include_parent.'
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
        'possible_forks',
        null,
        count(*)
    from runs
    where may_include_parent
)

select
    checks.*,
    coalesce(sum(findings.amount), 0)::bigint as amount,
    list_distinct(list(findings.name)) as names
from checks
left join findings on checks.topic = findings.topic
group by all
