-- How many output tokens each response took, judging by what it holds.
-- docs/reference/counting.md gives the fit and its error.
--
-- grain: call_key

with blocks as (
    select
        call_key,
        case when block_type like '%thinking' then 'thinking' else 'text' end as kind,
        output_bytes
    from _texts
    where call_key is not null
    union all
    select
        call_key,
        'tool_use' as kind,
        output_bytes
    from _tool_uses
),

-- From Opus 4.7 on, the same text takes about a third more tokens.
fits (is_newer, kind, tokens_per_byte, tokens_per_block) as (
    values
    (true, 'text', 0.37, 0),
    (true, 'tool_use', 0.38, 65),
    (true, 'thinking', 0.283, -75),
    (false, 'text', 0.27, 0),
    (false, 'tool_use', 0.29, 38),
    (false, 'thinking', 0.215, -40)
)

select
    calls.call_key,
    (15 + sum(greatest(blocks.output_bytes * fits.tokens_per_byte + fits.tokens_per_block, 0)))::bigint as tokens
from _calls as calls
inner join blocks on calls.call_key = blocks.call_key
inner join fits
    on
        blocks.kind = fits.kind
        and fits.is_newer = regexp_matches(coalesce(calls.canonical_model, ''), '^claude-[a-z]+-(4-[7-9]|[5-9])')
where calls.call_index = 0 and not calls.output_is_final
group by all
