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
        coalesce(epoch(started_at), 0) as started,
        remotes,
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
            as root
    from learnt
),

-- A row for each repository that a session names, and one for a session that names none.
mentions as (
    select
        session_id,
        project,
        root,
        started,
        concat(source, chr(10), coalesce(root, session_id)) as folder_key,
        unnest(coalesce(remotes, [null])) as remote
    from sorted
),

spelt as (
    select
        *,
        case
            when min(remote['host']) over namesakes != max(remote['host']) over namesakes
                then concat(remote['host'] || '/')
            else ''
        end || min(remote['name']) over namesakes as name
    from mentions
    window namesakes as (partition by lower(remote['name']))
),

weighed as (
    select
        *,
        {
            -- It was checked out there, or the folder has its name.
            'is_folders_own': coalesce(
                bool_or(remote['is_checkout']) over in_folder
                or lower(parse_filename(name)) = lower(parse_filename(root)),
                false
            ),
            'sessions': count(name) over in_folder,
            'first': min(started) over in_folder,
            'last': max(started) over in_folder
        } as claim
    from spelt
    window in_folder as (partition by folder_key, name)
),

-- A pull request in another project, such as a dependency, says nothing about the folder. It shows in that the folder
-- has a much better claim at the same time. A folder that has moved on to another repository has not.
judged as (
    select
        *,
        max(claim) over (partition by folder_key) as best,
        best['is_folders_own'] and not claim['is_folders_own'] as is_stranger,
        not remote['is_checkout'] and case
            when best['first'] <= claim['last'] and claim['first'] <= best['last']
                then is_stranger or best['sessions'] >= 2 * claim['sessions']
            else is_stranger and claim['sessions'] = 1
        end as is_elsewhere
    from weighed
),

chosen as (
    select
        session_id,
        project,
        root,
        started,
        folder_key,
        arg_max(name, (remote['is_checkout'], claim['is_folders_own'], claim['sessions'], -remote['number']))
        filter (where not is_elsewhere) as own_name
    from judged
    group by all
),

-- A session with no evidence takes that of the session nearest to it in time.
named as (
    select
        session_id,
        project,
        root,
        case when own_name is not null then { 'name': own_name, 'started': started } end as evidence,
        lag(evidence ignore nulls) over in_order as before,
        lead(evidence ignore nulls) over in_order as after,
        coalesce(
            own_name,
            case when after['started'] - started < started - before['started'] then after['name'] end,
            before['name'],
            after['name'],
            root
        ) as name
    from chosen
    window in_order as (partition by folder_key order by started, session_id)
)

select
    named.session_id,
    coalesce(arg_max(aliases.repository, (aliases.specificity, aliases.repository)), any_value(named.name))
        as repository
from named
left join stored.aliases as aliases
    on regexp_matches(concat_ws(chr(10), named.project, named.root, named.name), aliases.pattern)
group by named.session_id
