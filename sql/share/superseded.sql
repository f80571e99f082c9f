-- The rows from a client's saved output, where another export has the session's own log.
--
-- Such rows have no time, and no key in common with the log's, so the rule for copies cannot match them up.

select copy_id
from copies
where
    row_ts is null
    and client in (select clients.client from stored.clients as clients where clients.has_anonymous_captures)
    and session_id in (select logged.session_id from copies as logged where logged.row_ts is not null)
