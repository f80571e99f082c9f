-- How many calls the page is about.

select count(*) as calls from usage
