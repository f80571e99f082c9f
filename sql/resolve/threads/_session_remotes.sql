-- The repositories that each session names, by its remote or its pull requests, as a forge names them.
--
-- A remote that is a folder, here or on a server, names none.
--
-- grain: session_id

with mentions as (
    select
        session_id,
        position,
        kind = 'repository' as is_checkout,
        detail ->> 'url' as link,
        -- A query can hold an @, and a password can hold anything. So a plain address loses its query first.
        regexp_replace(trim(detail ->> 'repository'), '^(\w+://[\w.-]+(?::\d+)?/[^@?#]*)[?#].*', '\1') as address,
        regexp_replace(regexp_replace(address, '^([\w+]+://)?.*@', '\1'), '(?:\.git)?/*(?:[?#].*)?$', '') as bare
    from _notes
    where kind in ('pull_request', 'repository') and (detail ->> 'repository') is not null
),

parsed as (
    select
        *,
        regexp_extract(
            bare,
            '^(?i:(?:(https?|git|ssh|git\+ssh)://([\w.-]+)(?::\d*)?/|([\w.-]{2,}):)?)(\w[\w.-]*(?:/\.?\w[\w.-]*)+)$',
            ['scheme', 'url_host', 'scp_host', 'name']
        ) as remote,
        lower(coalesce(
            nullif(remote['url_host'] || remote['scp_host'], ''), regexp_extract(link, '://([\w.-]+)[:/]', 1)
        )) as host,
        len(string_split(remote['name'], '/')) as steps
    from mentions
),

named as (
    select *
    from parsed
    where
        case
            when not is_checkout then steps = 2 or (steps > 2 and contains(link, remote['name']))
            when host is null then false
            when steps = 2 then true
            -- Over SSH, a longer path is a folder on the server, unless that is a forge with groups.
            else
                steps > 2
                and (
                    remote['scheme'] ilike 'http%'
                    or (remote['scp_host'] != '' and starts_with(address, 'git@'))
                    or regexp_matches(host, 'gitlab|dev\.azure\.com')
                )
        end
),

remotes as (
    select
        session_id,
        first(remote['name'] order by is_checkout desc, position asc) as name,
        -- An alias in SSH's settings, such as github-work or github.com-work, is no second host.
        nullif(regexp_extract(host, '^(?:ssh\.)?((?:github|gitlab)\.com\b|bitbucket\.org|.*\..*)', 1), '') as forge,
        bool_or(is_checkout) as is_checkout,
        row_number() over (partition by session_id order by min(position), lower(remote['name'])) as number
    from named
    group by session_id, lower(remote['name']), forge
)

select
    session_id,
    list({ 'name': name, 'host': forge, 'is_checkout': is_checkout, 'number': number } order by number) as remotes
from remotes
group by session_id
