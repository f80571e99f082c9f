-- Each session's repository. What one session shows about a folder holds for the others on that machine, so this
-- cannot be resolved family by family.
--
-- Each step is read once, and the last is grouped by the key, so that DuckDB drops it all from a query that does not
-- ask for the repository.
--
-- grain: session_id
-- reused: within a larger query, DuckDB does not drop it.

with learnt as (
    select
        session_id,
        source,
        project,
        remote,
        remote_host,
        has_worktrees,
        coalesce(min(case when has_worktrees then folder end) over (partition by source, project), folder) as folder
    from resolved.sessions
),

-- Only a folder with worktrees is known to be a repository's own: a pull request can be opened from above one.
-- In the order of their paths, the folders below it come straight after it, until the next such folder.
sorted as (
    select
        *,
        last_value(case when has_worktrees then folder end ignore nulls) over (
            partition by source order by replace(folder, '\', '/') || '/' asc, has_worktrees desc
        ) as above,
        case when starts_with(replace(folder, '\', '/'), replace(above, '\', '/') || '/') then above else folder end
            as root,
        case
            when min(remote_host) over namesakes != max(remote_host) over namesakes then concat(remote_host || '/')
            else ''
        end || min(remote) over namesakes as remote_name
    from learnt
    window namesakes as (partition by lower(remote))
),

-- A folder such as /workspace holds one repository after another, and then names none.
named as (
    select
        session_id,
        project,
        root,
        min(remote_name) over same_root as first_name,
        coalesce(remote_name, case when first_name = max(remote_name) over same_root then first_name end, root) as name
    from sorted
    window same_root as (partition by source, coalesce(root, session_id))
)

select
    named.session_id,
    coalesce(arg_max(aliases.repository, (aliases.specificity, aliases.repository)), any_value(named.name))
        as repository
from named
left join stored.aliases as aliases
    on regexp_matches(concat_ws(chr(10), named.project, named.root, named.name), aliases.pattern)
group by named.session_id
