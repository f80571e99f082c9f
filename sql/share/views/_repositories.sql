-- Each session's repository: the reader's alias, else as the machine that exported the session worked it out.
--
-- A folder's name says little. Where it stands for several repositories, each gets a tag in the place of its path.
with names as (
    select
        repository_id,
        min(repository) as name,
        min(source) as source,
        left(sha256(min(repository)), 16) != repository_id as is_folder,
        count(*) over (partition by min(repository)) as namesakes,
        count(*) over (partition by min(repository), min(source)) as namesakes_of_source
    from rows_sessions
    group by repository_id
),

named as (
    select
        sessions.session_id,
        concat_ws(
            chr(10), sessions.project, sessions.project_path, sessions.repository, sessions.repository_path
        ) as spellings,
        case
            when not names.is_folder or names.namesakes = 1 then names.name
            when names.namesakes_of_source = 1 then concat('[', names.source, ']/', names.name)
            else concat('[', names.source, ' ', left(names.repository_id, 6), ']/', names.name)
        end as name
    from rows_sessions as sessions
    left join names on sessions.repository_id = names.repository_id
)

select
    named.session_id,
    coalesce(arg_max(aliases.repository, (aliases.specificity, aliases.repository)), any_value(named.name))
        as repository
from named
left join stored.aliases as aliases on regexp_matches(concat_ws(chr(10), named.spellings, named.name), aliases.pattern)
group by named.session_id
