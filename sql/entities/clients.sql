-- Which programs' logs can ccetl read, and what can each one's logs tell?
--
-- No filter applies.
--
-- main: client, title, has_advice, has_cache_rules
-- grain: client
-- exports: client
-- columns: client
-- column title: Its name as people write it, such as Claude Code.
-- column has_cache_rules: Whether its calls follow Anthropic's rules for the cache, on which cache_misses rests.
-- column has_advice: Whether the view advice covers its settings.
-- column has_placeholder_counts: Whether its saved output has placeholders in place of the real output counts.
-- column has_anonymous_captures: Whether its saved output has no times, and no id in common with the session's log.
-- column saves_outputs: Whether it saves large tool results in files beside its logs.

select
    client,
    title,
    has_cache_rules,
    has_advice,
    has_placeholder_counts,
    has_anonymous_captures,
    saves_outputs
from stored.clients
order by client
