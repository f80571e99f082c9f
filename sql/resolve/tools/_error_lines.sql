-- The line of each failed call's result that best tells why.
--
-- A shell prints its exit code first, and then anything. So there it is a line that names an error, else one that
-- hints at one, else the last that says something. Of a traceback, the last error is the one that ended it.
--
-- grain: file_id, byte_offset, block_number

with failures as (
    select
        file_id,
        byte_offset,
        block_number,
        trim(
            replace(regexp_replace(text, '</?tool_use_error>|\x1b\[[\d;]*m', '', 'g'), chr(13), chr(10)), ' ' || chr(10)
        ) as plain,
        starts_with(text, '<tool_use_error>') as is_clients
    from stored.tool_results
    where outcome = 'error'
),

searched as (
    select
        *,
        regexp_replace(
            plain, '(?m)^(?:Exit code -?\d+|hint:.*|\[rerun: \w+\]|.*\bPASSED\b.*| *(?:[✓✔]|PASS ).*)$', '', 'g'
        ) as printed,
        regexp_extract(plain, '.*') as first_line
    from failures
)

select
    file_id,
    byte_offset,
    block_number,
    left(first_line, 300) as first_line,
    left(trim(coalesce(
        case when is_clients then first_line end,
        case
            when contains(printed, 'Traceback (most recent call last)')
                then regexp_extract_all(printed, '(?m)^[\w.]+(?:Error|Exception)\b.*')[-1]
        end,
        nullif(regexp_extract(
            printed, '(?i).*(?:error(?::|\[|\]| TS\d)|fatal:|panic:|not found|no such|denied|timed out).*'
        ), ''),
        nullif(regexp_extract(
            printed, '(?i).*(?:cannot|could not|\bfail(?:ed|ures?)?\b|invalid|\w:\d+:\d+: |❌).*'
        ), ''),
        regexp_extract_all(printed, '.*\pL+ \pL+ \pL+.*')[-1],
        regexp_extract_all(printed, '.*\pL.*')[-1],
        first_line
    )), 300) as shell_line
from searched
