-- The commits of some sessions, in order, each with the pull request that its session linked.

select
    commits.commit_id,
    commits.sha,
    commits.subject,
    commits.ts,
    commits.ended_at,
    commits.action,
    commits.branch,
    commits.folder,
    commits.session_id,
    commits.repository,
    usage.pull_request
from commits
left join usage on commits.call_id = usage.call_id
where commits.session_id in (select unnest($session_ids::varchar[]))
order by commits.ts, commits.position, commits.commit_id
