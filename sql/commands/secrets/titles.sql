-- On exports, the text that a page can show, and the prompts that it may have been cut from.

select title as text
from sessions
where title is not null
union all
select text
from messages
where kind = 'prompt' and text is not null
