import duckdb
import pytest

from ccetl.model.query.view_graph import ViewGraph
from histories import chat


@pytest.mark.parametrize(
    ("query", "tables"),
    [
        ("with findings as (from usage) from findings", {"usage"}),
        ("with Usage as (from usage where false) from USAGE, stored.calls", {"usage", "stored.calls"}),
        ("with recursive turns as (from sessions union from turns) from turns", {"sessions"}),
        ("select (with turns as (select 1) from turns), 'from events' from main.turns -- join files", {"turns"}),
    ],
)
def test_a_step_hides_a_view_only_where_it_is_in_scope(query, tables):
    with duckdb.connect() as connection:
        assert ViewGraph({}, connection).tables_in(query) == tables


def test_own_views_and_tables_keep_names_that_shipped_steps_and_newer_views_have(home):
    home.store(chat())
    home.warehouse.own_views.mkdir()
    for name, sql in {
        "findings": "select count(*) as n from load_health where needs_attention",
        "threads": "select 'mine' as whose",
        "usage": "select 'hides' as what",
        "lines": "select count(*) as n from stored.calls where _in_scope(null, null, null, ts)",
    }.items():
        (home.warehouse.own_views / f"{name}.sql").write_text(sql)
    with duckdb.connect(home.warehouse.catalog) as shell:
        shell.execute("create table hook_events as select 1 as mine; create view api_errors as select 2 as mine")
    home.sync(chat())
    query = "select n, whose, is_continued, what, calls from findings, threads, first_calls, usage, daily_usage"
    assert home.rows(query) == [(0, "mine", False, "hides", 2)]
    assert "2 calls" in home.run("explain").out.replace("model ", "")
    assert home.run("report", "lines", "--since", "2999-01-01", "--format", "csv").out.split() == ["n", "0"]
    with duckdb.connect(home.warehouse.catalog) as shell:
        assert shell.execute(query).fetchall() == [(0, "mine", False, "hides", 2)]
        assert shell.execute("from hook_events, api_errors").fetchall() == [(1, 2)]
        assert shell.execute("select count(*) from hook_runs, api_errors_by_day").fetchall() == [(0,)]
        shell.execute("create or replace view cost_by_model as select 3 as mine")
    (home.warehouse.own_views / "lines.sql").unlink()
    assert "Your cost_by_model hides" in home.run("sync").err
    with duckdb.connect(home.warehouse.catalog) as shell:
        assert shell.execute("from cost_by_model").fetchall() == [(3,)]
