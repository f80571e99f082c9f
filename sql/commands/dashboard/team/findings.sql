-- Why a team's totals may mislead. The page itself tells of calls with no price.

select
    left(finding, 1000) as finding,
    advice
from load_health
where needs_attention and topic != 'unpriced_calls'
