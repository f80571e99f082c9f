-- Which repositories are likely one, and which alias would join them?
--
-- After a rename or a transfer, one folder has had two names that share their owner or their last part. A clone in
-- which no session linked a pull request goes by its path, which then ends with the name of a known repository.
--
-- main: repository, other, reason, alias
-- grain: repository, other
-- column repository: The name to keep: the newer one, or the one that is no path.
-- column other: The name or the folder that likely is the same repository.
-- column reason: renamed or same_name.
-- column alias: The line to add under [repositories] in config.toml. It lists all the others of that repository.

with places as (
    select
        repository,
        source,
        project,
        min(started_at) as first_ts,
        max(started_at) as last_ts,
        regexp_full_match(repository, '\w[\w.-]*(/[\w.-]+)+') as is_named,
        lower(parse_filename(repository)) as last_part
    from sessions
    where repository is not null
    group by repository, source, project
),

renamed as (
    select
        arg_max(newer.repository, (newer.last_ts, newer.repository)) as repository,
        older.repository as other,
        'renamed' as reason
    from places as older
    inner join places as newer on older.source = newer.source and older.project = newer.project
    where
        older.is_named
        and newer.is_named
        and older.last_ts < newer.first_ts
        and (
            older.last_part = newer.last_part
            or (
                parse_dirpath(older.repository) = parse_dirpath(newer.repository)
                -- A folder such as /workspace holds one repository of an owner after another.
                and lower(parse_filename(older.project)) in (older.last_part, newer.last_part)
            )
        )
    group by older.repository
),

namesakes as (
    select
        min(named.repository) as repository,
        folders.repository as other,
        'same_name' as reason
    from places as folders
    inner join places as named on folders.last_part = named.last_part
    where
        named.is_named
        and not folders.is_named
        and regexp_matches(folders.repository, '[/\\]')
        and named.repository not in (select renamed.other from renamed)
    group by folders.repository
    having count(distinct named.repository) = 1
),

pairs as (
    select * from renamed
    union all
    select * from namesakes
)

select
    *,
    format('{} = [{}]', to_json(repository)::varchar, string_agg(to_json(other)::varchar, ', ' order by other) over (
        partition by repository
    )) as alias
from pairs
order by repository, other
