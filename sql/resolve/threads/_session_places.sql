-- What each session's own log says about its repository. `_repositories` sets the sessions beside each other.
--
-- grain: session_id

with origins as (
    select
        session_id,
        arg_min(detail ->> 'origin', position) as origin
    from _notes
    where kind = 'worktree'
    group by all
),

projects as (
    select
        session_id,
        any_value(project) as project
    from _threads
    group by all
),

placed as (
    select
        projects.session_id,
        projects.project,
        case
            -- A session that began above the repository, such as in a home folder, says nothing about that folder.
            when starts_with(replace(origins.origin, '\', '/'), replace(projects.project, '\', '/') || '/') then null
            else origins.origin
        end as own_origin,
        coalesce(own_origin, projects.project) as path
    from projects
    left join origins on projects.session_id = origins.session_id
),

cut as (
    select
        *,
        regexp_replace(path, '([^/\\])(?:[/\\]\.claude[/\\]|[/\\]?\.)worktrees[/\\].+', '\1') as above,
        -- Worktrees in a home folder can be of any repository.
        regexp_full_match(above, '(?i)/root|(?:.:)?[/\\](?:users|home)[/\\][^/\\]+') as is_home,
        case when is_home then project else above end as root
    from placed
)

select
    cut.session_id,
    -- Windows writes the drive letter in either case.
    case when cut.root[2] = ':' then upper(cut.root[1]) || cut.root[2:] else cut.root end as folder,
    -- Only the client's own worktrees are sure to lie in their repository.
    not cut.is_home
    and (cut.own_origin is not null or regexp_matches(cut.path, '\.claude[/\\]worktrees[/\\].')) as has_worktrees,
    remotes.remotes
from cut
left join _session_remotes as remotes on cut.session_id = remotes.session_id
