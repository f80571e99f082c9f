"""A team's totals at the reader's prices and under the reader's names."""

import json
import re

import pyarrow.parquet as pq
import pytest

import ccetl
from builders import Log
from ccetl.share.export.record import RECORD, checksum

SHEET = "model,input,cache_write_5m,cache_write_1h,cache_read,output\n{},{},0,0,0,0\n"


def spend(home, name, cwd, *calls):
    log = Log(name, cwd=cwd)
    log.say("Go")
    for number, facts in enumerate(calls or [{}]):
        log.respond(f"{name}{number}", **{"model": "claude-sonnet-4-6", "input": 1_000_000, "output": 0} | facts)
    return home.write(log)


def export(home, label, *logs, prices=None):
    warehouse = ccetl.Warehouse(home.root / f"warehouse-{label}")
    warehouse.sync(logs, source=label)
    if prices:
        (warehouse.path / "prices.csv").write_text(prices)
    warehouse.export(home.root / "team" / label, label=label)


def as_by_the_last_release(folder):
    record = json.loads((folder / RECORD).read_text())
    manifest, newer = record["manifest"], {"region", "stored_at", "is_model_in_call", "model_ms", "commit_id"}
    manifest["columns"] = {table: [c for c in names if c not in newer] for table, names in manifest["columns"].items()}
    for part in manifest["parts"]:
        path = folder / part["path"]
        rows = pq.ParquetFile(path).read()
        pq.write_table(rows.drop_columns(list(newer & set(rows.column_names))), path)
        part |= {"size": path.stat().st_size, "checksum": checksum(path)}
    (folder / RECORD).write_text(json.dumps(record))


def ask(home, *arguments):
    printed = home.run(*arguments, "--from", "team", "--format", "json")
    return [tuple(row.values()) for row in json.loads(printed.out)], printed.err


def test_the_readers_prices_and_aliases_apply_to_all(home):
    regional = {"model": "us.anthropic.claude-sonnet-4-6"}
    export(home, "ada", spend(home, "a", "/ada/shop", {}, regional), spend(home, "x", "/ada/x/app"))
    logs = spend(home, "b", "/bob/shop-v2", {"model": "house"}), spend(home, "y", "/y/app"), spend(home, "z", "/z/app")
    export(home, "bob", *logs, prices=SHEET.format("house", 7))
    by_repository = ("report", "--by", "repository", "--columns", "repository,cost_usd")
    rows, _ = ask(home, *by_repository)
    assert rows[:2] == [("shop-v2", 7), ("shop", 6.3)]
    assert [(name[:5], name[-5:], cost) for name, cost in rows[2:]] == [
        ("[ada]", "]/app", 3),
        *[("[bob ", "]/app", 3)] * 2,
    ]
    assert len(ask(home, *by_repository, "--repository", "app")[0]) == 3

    home.warehouse.make_folder()
    config = 'price_factor = 0.5\n[repositories]\n"acme/shop" = ["shop", "shop-v2"]\n"acme/app" = ["app"]'
    (home.warehouse.root / "config.toml").write_text(config)
    assert ask(home, *by_repository) == ([("acme/shop", 10.15), ("acme/app", 4.5)], "")
    totals = "select repository, sum(cost_usd) from sessions group by 1 order by 1"
    assert ask(home, "sql", totals)[0] == [("acme/app", 4.5), ("acme/shop", pytest.approx(10.15))]
    assert "$14.65 at your prices" in home.run("report", "--from", "team").out
    assert home.run("advise", "--from", "team").out

    as_by_the_last_release(home.root / "team/ada")
    rows, remark = ask(home, *by_repository)
    assert (rows[0], "left the region of each call out of" in remark) == (("acme/shop", 10), True)
    assert ask(home, "report", "cost_by_model", "--warehouse", "none")[0][0][:2] == ("claude-sonnet-4-6", 5)
    printed = home.run("report", "--from", "team", "--warehouse", "none")
    assert ("$22.30 at each" in printed.out, "aliases of yours" in " ".join(printed.err.split())) == (True, True)
    (home.root / "team/cy/usage").mkdir(parents=True)
    home.run("dashboard", "page.html", "--from", "team")
    page = json.loads(re.search('id="answers">(.*?)</script>', (home.root / "page.html").read_text("utf-8"))[1])
    assert (page["lacks"]["time"][-17:], page["left_out"][0][:20]) == (" left out of ada.", "cy has not finished ")
    assert "usage.commit_id" in page["lacks"]["outcomes"]
    home.warehouse.prices.write_text(SHEET.format("housse", 1))
    assert "Did you mean house?" in " ".join(ask(home, "report", "daily_usage")[1].split())
    home.warehouse.prices.write_text(SHEET.format("house", "x"))
    assert "not a number of dollars" in home.run("report", "daily_usage", "--from", "team", code=1).err


def test_a_shared_session_goes_to_the_machine_that_stored_it_first(home):
    shared = spend(home, "a", "/work/shop")
    export(home, "zoe", shared)
    export(home, "bob", shared, spend(home, "b", "/work/shop"))
    export(home, "zoe", shared)
    query = "select usage.source, sessions.source, turns.source from usage join sessions using (session_id) "
    query += "join turns using (turn_id) order by call_id = (select call_id from usage where message_id = 'b0')"
    assert ask(home, "sql", query)[0] == [("zoe",) * 3, ("bob",) * 3]
    assert "Shared 1 call ($3.00)" in " ".join(home.run("report", "--from", "team").out.split())

    home.run("merge", "warehouse-bob")
    home.run("merge", "warehouse-zoe")
    assert home.column("select source from usage order by message_id") == ["zoe", "bob"]


@pytest.mark.parametrize(
    "left",
    ["", "usage/month=2026-06/", ".ccetl-export.lock", "_ccetl_export.json.partial", "usage/m/x.parquet.partial"],
)
def test_a_person_whose_export_has_only_begun_is_named(home, left):
    from ccetl.share.export.publishing import place_at
    from ccetl.share.team.finding import find_exports

    team, warnings = home.root / "team", []
    (team / "notes").mkdir(parents=True)
    (team / "notes/plan.txt").touch()
    folder, _, name = f"{team}/site/bob/{left}".rpartition("/")
    (team / folder).mkdir(parents=True)
    if name:
        (team / folder / name).touch()
    (team / "site/ada").mkdir()
    manifest = {"exported_on": "2026-06-01", "prices": "", "sources": [], "columns": {}, "parts": []}
    record = {"origin": "", "part_name": f"ccetl-{0:016}.parquet", "settings": {"filters": {}}, "manifest": manifest}
    (team / "site/ada" / RECORD).write_text(json.dumps(record))
    assert len(find_exports(place_at(team), warnings.append)) == 1
    assert [warning.partition(" has not")[0] for warning in warnings] == [str(team / "site/bob")]
