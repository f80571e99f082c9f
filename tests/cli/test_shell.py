import subprocess

import duckdb
import pytest

from builders import Log


@pytest.fixture
def home(home):
    log = Log(at="2026-06-01T23:00:00")
    log.respond("m1")
    home.sync(log)
    return home


def test_the_shell_has_fresh_views_and_the_configured_zone(home):
    (home.warehouse.root / "config.toml").write_text("timezone = 'Asia/Tokyo'")
    home.warehouse.own_views.mkdir()
    (home.warehouse.own_views / "days.sql").write_text("select ts::date as day from usage")
    with home.spawn("shell", stdin=subprocess.PIPE) as process:
        out, err = process.communicate(".mode csv\nfrom days;\n", timeout=120)
    assert (out.split(), err, process.returncode) == (["day", "2026-06-02"], "", 0)


def test_a_missing_shell_says_how_to_get_it(home, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *names, **options: None)
    assert "ccetl[shell]" in home.run("shell", code=1).err


def test_a_second_shell_is_pointed_to_sql(home):
    (home.warehouse.root / "prices.csv").touch()
    with duckdb.connect(home.warehouse.catalog), home.spawn("shell") as process:
        _, err = process.communicate(timeout=120)
    assert (process.returncode, "use `ccetl sql`" in err) == (1, True)
