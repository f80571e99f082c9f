-- The periods that can be chosen, from the lists of their first and last days.

select
    generate_subscripts($since, 1) - 1 as period,
    unnest($since::date[]) as since,
    unnest($until::date[]) as until
