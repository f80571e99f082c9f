-- Each failed tool call that the filters pick, with the one line of its result that best tells why.
--
-- grain: tool_key

with results as (
    select
        tool_key,
        trim(regexp_replace(text, '</?tool_use_error>|\x1b\[[\d;]*m|\r', '', 'g'), ' ' || chr(10)) as plain,
        left(regexp_extract(plain, '.*'), 300) as first_line,
        left(trim(regexp_extract(
            plain, '(?i).*(?:error:|error\[|fatal:|not found|no such|denied|timed out|cannot|could not|failed).*'
        )), 300) as alarming_line
    from _tool_results
    where outcome = 'error'
)

select
    uses.tool_key,
    uses.session_id,
    uses.agent_id,
    uses.ts,
    uses.position,
    uses.block_number,
    uses.tool_name,
    uses.input,
    -- A shell's first line is only an exit code, or whatever was printed first.
    case
        when uses.tool_name = 'Bash' and results.alarming_line != '' then results.alarming_line
        else results.first_line
    end as message
from _tool_uses as uses
inner join results on uses.tool_key = results.tool_key
where _in_scope(uses.source, uses.project, uses.session_id, uses.ts)
