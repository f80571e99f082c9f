-- Each call with all that its cost rests on, and whose it is. A question about totals needs no step after this one.
--
-- grain: call_key, call_index

select
    calls.* exclude (web_searches),
    calls.web_searches + coalesce(searches.web_searches, 0) as web_searches,
    threads.client,
    threads.source,
    threads.project,
    threads.place
from _calls as calls
inner join _threads as threads on calls.thread_key = threads.thread_key
left join _tool_searches as searches on calls.call_key = searches.call_key and calls.call_index = 0
where calls.call_type != 'synthetic'
