-- Large tool results that 20 calls or more carried, by the limit that would have cut them.
--
-- grain: setting

with limits (tool_kind, noun, setting, value, limit_tokens, how) as (
    values
    ('shell', 'shell output', 'bashOutputMaxChars', '16000', 4000, 'from Claude Code 2.1.261: "{}": {}'),
    (
        'mcp', 'MCP results', 'MAX_MCP_OUTPUT_TOKENS', '10000', 10000,
        'under "env": "{}": "{}". A tool that declares a size limit of its own keeps it.'
    ),
    ('read', 'file reads', 'CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS', '10000', 10000, 'under "env": "{}": "{}"')
),

excess as (
    select
        limits.*,
        count(*) as results,
        median(carried.later_calls)::bigint as later_calls,
        sum(carried.estimated_cost_usd * (1 - limits.limit_tokens / carried.estimated_tokens)) as saving_usd
    from _claude_tools as carried
    inner join limits on carried.tool_kind = limits.tool_kind and carried.estimated_tokens > limits.limit_tokens
    where carried.later_calls >= 20
    group by all
)

select
    'tool_results' as topic,
    setting,
    value,
    saving_usd,
    'estimated' as basis,
    true as is_bound,
    format('Limit the size of {}', noun) as action,
    'In settings.json, ' || format(excess.how, setting, value) as how,
    format(
        '{:,} results of over {:,} tokens were each carried by about {:,} later calls. '
        || '`ccetl report costly_tool_results` lists them.',
        results, limit_tokens, later_calls
    ) as evidence,
    'The figure is for the part over the limit. Where the model needs that part, it takes more calls to get it.'
        as trade_off
from excess
where results >= 5
