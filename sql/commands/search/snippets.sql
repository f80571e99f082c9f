-- The chosen rows, each with what stands around the first word in its text.
--
-- Finding the word's place costs more than finding that it is there, so this comes after any limit.

with located as (
    select
        *,
        first_word(text) as matched,
        length(up_to_first_word(text)) as match_end
    from chosen
)

select
    * exclude (match_end),
    right(left(text, match_end - length(matched)), 120) as text_before,
    substring(text, match_end + 1, 200) as text_after
from located
