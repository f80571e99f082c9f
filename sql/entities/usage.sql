-- What did each model call use, and what did it cost?
--
-- A call counts once, however many lines and files repeat it, so any sum over this table is right as it stands.
--
-- main: ts, canonical_model, cost_usd, context_tokens, output_tokens, session_id
-- grain: call_id
-- dated by: ts
-- exports: source, project, session_id, agent_id, call_type, message_id, request_id, model, canonical_model,
--   git_branch, version, stop_reason, call_id, thread_id, turn_id, client, agent_type, cache_miss_cause, repository,
--   effort, attributed_mcp_server, cache_event, region, commit_id
-- exports hashed: pull_request, attributed_skill, attributed_plugin
-- columns: file_id, byte_offset, source, project
-- column session_id: The session where it first happened.
-- columns: agent_id, ts
-- column call_index: 0 for the response itself, else the number of an iteration that was billed apart from it.
-- column call_type: response, advisor, compaction, declined (an attempt before a fallback) or side_call.
-- column message_id: The API's id for the response. Null for a call in calls.jsonl.record.
-- column request_id: The API's id for the request. Null behind most gateways.
-- columns: model
-- column canonical_model: The model without its provider, region and date, as prices name it.
-- column git_branch: The branch that was checked out.
-- columns: version
-- column is_fast: Whether it ran in fast mode.
-- column stop_reason: Why the model stopped. Null if no line says.
-- columns: input_tokens, output_tokens, cache_read_tokens, cache_write_tokens
-- column cache_write_5m_tokens: The part of that written for five minutes.
-- column cache_write_1h_tokens: The part written for an hour.
-- columns: context_tokens
-- column web_searches: Searches that were billed: the API's own, and those of the WebSearch calls that it made.
-- column output_is_final: False where output_tokens, and so the cost, is only a lower bound.
-- column cost_usd: The cost, at list price unless you gave your own. Null if the model has no price.
-- column call_id: The call's key.
-- columns: thread_id, turn_id, client, agent_type, position
-- column pull_request: The pull request that it counts for, as in cost_by_pull_request. Null if its session linked
--   none.
-- column call_number: Counts the thread's responses that report a prompt, from 1. Null for other calls.
-- column compactions_before: How often the thread had been compacted.
-- column is_after_compaction: Whether the thread was compacted since its previous response.
-- column gap_ms: The time since that response. Null for the first, and in older captures.
-- column cache_lifetime_ms: How long the thread's latest cache write before this call was to live. Null if there was
--   none.
-- column rewritten_tokens: Tokens written to the cache although the previous response had them there. See cache_misses.
-- column cache_miss_cause: Why, as in cache_misses. Null if it rewrote none.
-- column input_rate: The price of one input token in this call, in dollars. Null if the model has no price.
-- column output_rate: That of an output token.
-- column cache_read_rate: That of a token read from the cache.
-- column cache_write_5m_rate: That of a token written for five minutes.
-- column cache_write_1h_rate: That of a token written for an hour.
-- column web_search_rate: That of a search.
-- column cache_saved_usd: The discount on its reads less the premium on its writes, against no caching.
-- columns: repository
-- column is_billed: False for a refusal that the API does not charge for. Its rates and its cost are 0.
-- column estimated_output_tokens: output_tokens where that is final, else an estimate from what the response holds.
-- column estimated_cost_usd: The cost with that output.
-- column effort: How hard the model was asked to think, such as high. Null where the client does not log it.
-- column attributed_skill: The skill that the client attributes the call to, if any.
-- column attributed_mcp_server: The MCP server, likewise.
-- column attributed_plugin: The plugin, likewise.
-- column cache_event: What came before it that can lose the cache, whether or not it did. See cache_miss_evidence.
-- column is_list_price: False where your prices.csv or price_factor gives the rates.
-- column has_impossible_count: Whether a line gave a count that is negative, absurdly large or no number. It reads
--   as 0.
-- column region: us, regional or government, where that has a price of its own. Otherwise null.
-- column may_include_parent: True for a thread's first run where only `codex exec --json` output is loaded. If the
--   thread is a fork, which that output does not say, its tokens include its parent's.
-- column request_change: How its system prompt and tools differ from the previous response's. See cache_misses.
-- column commit_id: The next commit of its session, which it counts for. It joins to commits. Null if none was seen.

select
    calls.file_id,
    calls.byte_offset,
    calls.source,
    calls.project,
    calls.session_id,
    calls.agent_id,
    calls.ts,
    calls.call_index,
    calls.call_type,
    calls.message_id,
    calls.request_id,
    calls.model,
    calls.canonical_model,
    calls.git_branch,
    calls.version,
    calls.is_fast,
    calls.stop_reason,
    calls.input_tokens,
    calls.output_tokens,
    calls.cache_read_tokens,
    calls.cache_write_tokens,
    calls.cache_write_5m_tokens,
    calls.cache_write_1h_tokens,
    calls.context_tokens,
    calls.web_searches,
    calls.output_is_final,
    calls.cost_usd,
    calls.call_id,
    calls.thread_id,
    calls.turn_id,
    calls.client,
    calls.agent_type,
    calls.position,
    calls.pull_request,
    calls.call_number,
    calls.compactions_before,
    calls.is_after_compaction,
    calls.gap_ms,
    calls.cache_lifetime_ms,
    calls.rewritten_tokens,
    calls.cache_miss_cause,
    calls.input_rate,
    calls.output_rate,
    calls.cache_read_rate,
    calls.cache_write_5m_rate,
    calls.cache_write_1h_rate,
    calls.web_search_rate,
    _cache_saved(calls) as cache_saved_usd,
    repositories.repository,
    calls.is_billed,
    calls.estimated_output_tokens,
    calls.estimated_cost_usd,
    calls.effort,
    calls.attributed_skill,
    calls.attributed_mcp_server,
    calls.attributed_plugin,
    calls.cache_event,
    calls.is_list_price,
    calls.has_impossible_count,
    calls.region,
    calls.may_include_parent,
    calls.request_change,
    calls.commit_id
from _priced_calls as calls
left join _repositories as repositories on calls.session_id = repositories.session_id
