import subprocess

import duckdb

import ccetl
from builders import Log

DAY = "2026-06-02,0.5"


def shell(home, queries):
    with home.spawn("shell", stdin=subprocess.PIPE) as process:
        out, err = process.communicate(f".mode csv\n.headers off\n{queries}\n", timeout=120)
    assert process.returncode == 0, err
    return out.split(), err


def test_the_shell_has_the_views_and_prices_of_every_other_way_in_even_while_a_notebook_holds_the_catalog(home):
    log = Log(at="2026-06-01T23:00:00")
    log.respond("m1", model="claude-haiku-4-5", input=1_000_000, output=0)
    home.sync(log)
    (home.warehouse.root / "config.toml").write_text("timezone = 'Asia/Tokyo'\nprice_factor = 0.5")
    home.warehouse.own_views.mkdir()
    (home.warehouse.own_views / "days.sql").write_text("select day, cost_usd from daily_usage")
    assert shell(home, "from days; create table mine as select 7;") == ([DAY], "")

    with duckdb.connect(home.warehouse.catalog, read_only=True):
        out, err = shell(home, "from days; from saved.mine;")
    assert (out, "temporary catalog" in err, "as saved.NAME" in err) == ([DAY, "7"], True, True)
    with duckdb.connect(home.warehouse.catalog):
        out, err = shell(home, "from days;")
    assert (out, "not in it" in err) == ([DAY], True)

    warehouse = ccetl.Warehouse()
    warehouse.export("out")
    assert home.run("sql", "from days", "--format", "csv").out.split()[1:] == [DAY]
    for reader in (warehouse, ccetl.Exports("out")):
        assert [f"{day},{cost}" for day, cost in reader.report("days").fetchall()] == [DAY]


def test_a_missing_shell_says_how_to_get_it(home, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *names, **options: None)
    assert "ccetl[shell]" in home.run("shell", code=1).err
