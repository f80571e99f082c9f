-- What causes cache misses, and what does each cause cost?
--
-- It covers the same clients as cache_misses.
--
-- main: cause, extra_cost_usd, misses, rewritten_tokens, meaning
-- grain: cause
-- exports: cause, meaning, remedy
-- column cause: Why the cache was missed, as in cache_misses.
-- column misses: Calls that missed for that reason.
-- column rewritten_tokens: Tokens that they wrote again.
-- column extra_cost_usd: What that cost over reading them. Null if no miss has a price.
-- column unpriced_calls: Misses whose cost is unknown.
-- column meaning: What the cause means.
-- column remedy: What helps. Null for a reason of the API's that ccetl does not know.

with causes (cause, meaning, remedy) as (
    values
    (
        'expiry', 'The thread paused for longer than its cache lives.',
        'Use the 1-hour cache if `ccetl advise` shows a saving, or start afresh after a long break.'
    ),
    (
        'model_changed', 'Each model has a cache of its own.',
        'Choose the model at the start of a session.'
    ),
    (
        'compaction', 'The conversation was replaced by its summary.',
        'Nothing: the calls after it carry less.'
    ),
    (
        'client_upgrade', 'Another version of the client sent its own system prompt.',
        'Start a new session after an upgrade, in place of resuming a long one.'
    ),
    (
        'effort_changed', 'The effort was changed, and it is part of what is cached.',
        'Choose the effort at the start of a session.'
    ),
    (
        'speed_changed', 'Fast mode was switched on or off.',
        'Switch it at the start of a session.'
    ),
    (
        'microcompaction', 'The client cleared old tool results from the conversation.',
        'Nothing: the calls after it carry less.'
    ),
    (
        'tools_loaded', 'A deferred tool was loaded, which changed the start of the prompt.',
        'Have the tools that you need loaded early in a session.'
    ),
    (
        'resume', 'The session was resumed, and the client built its prompt anew.',
        'Leave a long session open over a short break.'
    ),
    (
        'interrupt', 'A turn was interrupted just before.',
        'In a long session, send a message in place of interrupting where it can wait.'
    ),
    (
        'api_error', 'A request failed just before.',
        'Nothing on your side.'
    ),
    (
        'editor_context', 'The prompt came with the file or selection that an editor had open.',
        'Nothing that is known to help.'
    ),
    (
        'notification', 'A background task reported just before.',
        'Nothing that is known to help.'
    ),
    (
        'tools_changed', 'The list of tools changed. cache_misses says how, where the log shows it.',
        'Connect MCP servers and plugins before a session starts.'
    ),
    (
        'system_changed', 'The system prompt changed.',
        'Change settings between sessions.'
    ),
    (
        'messages_changed', 'The API says that an earlier message changed.',
        'Rewind or edit early in a session, while it is short.'
    ),
    (
        'minor', 'Fewer than 2,000 tokens were written again.',
        'Nothing: it costs next to nothing.'
    ),
    (
        'unknown', 'The log shows nothing that explains it.',
        'Nothing that the log can tell.'
    )
)

select
    misses.cause,
    count(*) as misses,
    sum(misses.rewritten_tokens)::bigint as rewritten_tokens,
    sum(misses.extra_cost_usd) as extra_cost_usd,
    count(*) - count(misses.extra_cost_usd) as unpriced_calls,
    coalesce(causes.meaning, 'The API gave this reason.') as meaning,
    causes.remedy
from cache_misses as misses
left join causes on misses.cause = causes.cause
group by all
order by round(sum(misses.extra_cost_usd), 9) desc nulls last, misses.cause asc
