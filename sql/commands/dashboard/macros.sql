-- Each takes the name of rows that have a repository and a day, and repeats a row for every choice that holds it.
-- Place 0 is all repositories, and period 0 is all time. The linter cannot see that a step is read by its name here.

create temp macro _by_repository(facts) as table
    select *
    from (
        select
            unnest([0, _places.place]) as place,
            held.*
        from query_table(facts) as held
        left join _places on held.repository = _places.repository
    ) as placed
    where place is not null;

create temp macro _by_choice(facts) as table
    select
        _periods.period,
        placed.*
    from _by_repository(facts) as placed
    inner join _periods on _periods.period = 0 or placed.day between _periods.since and _periods.until;
