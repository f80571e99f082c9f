-- Files that were read again with no change between, if that happened ten times.
--
-- grain: one row

with rereads as (
    select
        sum(repeats)::bigint as repeats,
        sum(estimated_cost_usd) as saving_usd
    from repeated_reads
)

select
    'repeated_reads' as topic,
    'CLAUDE.md' as setting,
    'Do not read a file again unless it has changed.' as value,
    saving_usd,
    'estimated' as basis,
    true as is_bound,
    'Ask for fewer repeated reads' as action,
    'Add to CLAUDE.md: ' || value as how,
    format(
        '{:,} reads brought text that was in the context already. `ccetl report repeated_reads` lists them.', repeats
    ) as evidence,
    'The model may not follow it, or may miss a change that was made outside the session.' as trade_off
from rereads
where repeats >= 10
