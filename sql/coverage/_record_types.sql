-- What ccetl makes of each record type that it knows. A test holds this list to the parser's.
--
-- grain: type

select
    unnest(['user', 'assistant']) as type,
    'conversation' as category
union all
select
    unnest([
        'attachment', 'system', 'result', 'queue-operation', 'summary', 'ai-title', 'custom-title', 'pr-link',
        'cost-state'
    ]) as type,
    'metadata' as category
union all
select
    unnest([
        'progress', 'api-request', 'api-request-blob', 'api-request-route', 'api-request-shape', 'call-started',
        'file-history-snapshot', 'last-prompt', 'mode', 'permission-mode', 'tools-used', 'atis-latch', 'agent-name',
        'bridge-session', 'worktree-state', 'fork-context-ref', 'rate_limit_event', 'prompt_suggestion',
        'conversation_reset', 'stream_event'
    ]) as type,
    'bookkeeping' as category
