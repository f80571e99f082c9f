-- The hash of each commit that git did not print one for, from the first later output that lists its subject.
--
-- A subject can be used again. So a hash is left out if another commit has it, or if it was listed before the commit
-- was made. Of the commits that one listing is the first to show, the newest gets its topmost line.
--
-- grain: tool_call_id, note_number

with unhashed as (
    select *
    from _commit_commands
    where sha is null and subject is not null
),

listings as materialized (
    select
        session_id,
        position,
        -- Older captures have no times.
        coalesce(epoch_us(ts), position) as seen_at,
        from_json(detail -> 'lines', '[{"sha": "varchar", "text": "varchar"}]') as lines
    from _notes
    where kind = 'git_log' and session_id in (select unhashed.session_id from unhashed)
),

lines as (
    select
        * exclude (lines),
        generate_subscripts(lines, 1) as line_number,
        unnest(lines, recursive := true) as line
    from listings
),

first_sightings as (
    select
        subjects.subject,
        lines.*
    from lines
    inner join (select distinct unhashed.session_id, unhashed.subject from unhashed) as subjects
        on lines.session_id = subjects.session_id and contains(lines.text, subjects.subject)
    anti join _commit_commands as hashed
        on lines.session_id = hashed.session_id and left(lines.sha, 7) = left(hashed.sha, 7)
    -- A date, a name or a list of branches can stand beside the subject. More words would make it another subject.
    where
        length(subjects.subject) >= 190
        or regexp_matches(
            replace(lines.text, subjects.subject, chr(1)),
            '(?:^|[)>|\]\t] *|HEAD@.*: |\d{4}-\d\d.* | ago.* |^- )\x01(?:$| *[|\t]| [(<].*(?:ago|\d{4}|@).*[)>]$)'
        )
    qualify row_number() over (
        partition by lines.session_id, left(lines.sha, 7)
        order by lines.seen_at, lines.position, lines.line_number, subjects.subject
    ) = 1
),

subject_listings as (
    select distinct
        session_id,
        subject,
        seen_at
    from first_sightings
),

ranked_commits as (
    select
        unhashed.*,
        listed.seen_at,
        row_number() over (
            partition by unhashed.session_id, unhashed.subject, listed.seen_at
            order by unhashed.is_certain desc, unhashed.number desc
        ) as rank
    from unhashed
    asof inner join subject_listings as listed
        on
            unhashed.session_id = listed.session_id
            and unhashed.subject = listed.subject
            and coalesce(epoch_us(unhashed.ts), unhashed.position) <= listed.seen_at
),

ranked_hashes as (
    select
        *,
        row_number() over (partition by session_id, subject, seen_at order by position, line_number) as rank
    from first_sightings
)

select
    made.tool_call_id,
    made.note_number,
    shown.sha
from ranked_commits as made
inner join ranked_hashes as shown
    on
        made.session_id = shown.session_id
        and made.subject = shown.subject
        and made.seen_at = shown.seen_at
        and made.rank = shown.rank
