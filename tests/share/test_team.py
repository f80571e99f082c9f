import json
import shutil
import subprocess
from datetime import date

import pytest

import ccetl
from builders import Log, tool_block
from ccetl.base.errors import NotExportedError
from ccetl.model.query.library import shipped_views
from ccetl.share.export.tables import TABLES
from ccetl.share.team.database import TeamDatabase
from ccetl.share.team.fetching import Fetcher
from ccetl.store.folder import WarehouseFolder
from exports import session, stamps
from sample_logs import write_sample

# These say whose copy a row is, or are shortened or hashed on the way out.
MACHINES_OWN = {"source", "file_id", "project", "repository", "pull_request"}
OWN_PRICES = "model,input,cache_write_5m,cache_write_1h,cache_read,output\nclaude-opus-5-5,1,1,1,1,2\n"


def export(home, person, *paths, prices=None):
    warehouse = ccetl.Warehouse(home.root / f"warehouse-{person}")
    warehouse.sync(paths)
    if prices:
        (warehouse.path / "prices.csv").write_text(prices)
    warehouse.export(home.root / "team" / person, label=person)


def team(home, warnings=None, **filters):
    nowhere = WarehouseFolder(home.root / "nowhere")
    warn = print if warnings is None else warnings.append
    return TeamDatabase(str(home.root / "team"), nowhere, filters | {"timezone": "UTC"}, warn)


def comparable(found, columns):
    """Doubles are summed in another order, so they are compared apart from the rest."""
    table = sorted(([row[name] for name in columns] for row in found), key=lambda row: repr([plain(v) for v in row]))
    return [pytest.approx(value, abs=1e-9) if isinstance(value, float) else value for row in table for value in row]


def plain(value):
    return f"{value:.5e}" if isinstance(value, float) else value


def test_every_view_over_exports_that_overlap_equals_the_one_over_all_the_logs(home):
    write_sample(home.projects.parent, sessions=3)
    running = Log("running")
    running.say("Prune")
    running.respond("m1", tool_block("t1"), output=1, stop=None)
    home.write(running)
    export(home, "early", home.projects)
    running.respond("m1", tool_block("t2"), output=50, stop="tool_use")
    running.answer("t1", is_error=True)
    running.respond("m2")
    export(home, "late", home.write(running), home.write(session("own")), *sorted(home.projects.glob("*/5a3b1e00*")))
    shutil.copytree(home.root / "team/early", home.root / "team/copy [of] early's")
    home.sync()
    before, refused = stamps(home.root / "team"), {}

    with team(home) as exports, home.database() as logs:
        for name, view in shipped_views().items():
            if not view.is_public or name == "load_health" or "source" in view.named_in("grain"):
                continue
            try:
                found = exports.rows(f"from {name}")
            except NotExportedError as refusal:
                refused[name] = str(refusal)
                continue
            expected = logs.rows(f"from {name}")
            strings = {column for row in expected for column, value in row.items() if isinstance(value, str | list)}
            shared = set(view.columns) - strings.difference(view.named_in("exports")) - MACHINES_OWN
            assert comparable(found, sorted(shared)) == comparable(expected, sorted(shared)), name
        assert exports.execute("select source from source_freshness order by 1").fetchall() == [("early",), ("late",)]
        assert exports.execute("select calls from cost_by_source where source = 'late'").fetchall() == [(3,)]

    assert refused.keys().isdisjoint(
        {*TABLES, "daily_usage", "cost_by_session", "cache_misses", "cost_by_pull_request"}
    )
    assert "bash_programs needs text (tool_calls." in refused["bash_programs"]
    assert [message for message in refused.values() if "text" not in message] == []
    assert stamps(home.root / "team") == before
    assert not (home.root / "nowhere").exists()


def test_a_fork_on_another_machine_adds_only_what_is_new_and_the_overview_says_who_differs(home, monkeypatch):
    first = Log("first", at="2026-03-05T10:00:00")
    first.say("Prune")
    first.call("t1")
    fork = first.resumed_as("fork")
    fork.wait(days=90)
    fork.say("Again")
    fork.respond("m2")
    export(home, "ada", home.write(first))
    export(home, "bo", home.write(fork), prices=OWN_PRICES)
    fetched, fetch = [], Fetcher.fetch
    monkeypatch.setattr(Fetcher, "fetch", lambda *arguments: fetched.append(arguments[2].month) or fetch(*arguments))

    days = ccetl.Exports("team").report("daily_usage", since="2026-06-01").select("day, calls").fetchall()
    assert (days, fetched) == ([(date(2026, 6, 3), 1)], ["2026-06"])

    overview = json.loads(home.run("report", "--from", "team", "--format", "json").out)[0]
    assert (overview["prompts"], overview["calls"]) == (2, 2)
    assert [finding["finding"] for finding in overview["needs_attention"]] == [
        "Sources that have gone quiet: ada",
        "Sources whose exports were made with different prices: ada, bo",
    ]
    warnings = []
    with team(home, warnings) as exports:
        sessions = exports.execute("select session_id, title, prompts, calls, tool_calls from sessions order by 1")
        assert sessions.fetchall() == [("first", None, 1, 1, 1), ("fork", None, 1, 1, 0)]
        assert warnings == ["Text was left out of the exports, so this is null: sessions.title."]
        with pytest.raises(NotExportedError, match=r"needs text \(messages.text\)"):
            exports.execute("select count(*) from messages where text like '%Prune%'")
    with team(home, session="for") as exports:
        assert exports.execute("select message_id from usage").fetchall() == [("m2",)]
    assert "only the name of a project's folder" in home.run("report", "--from", "team", "--project", "/a", code=2).err
    assert "Conversion Error" in home.run("sql", "select type::int from events", "--from", "team", code=1).err
    assert "There is no export in" in home.run("report", "--from", home.projects, code=1).err

    # A reader starts again when an export moves on under it, and a lasting connection keeps its state.
    lasting = ccetl.Exports("team").connect()
    with team(home) as exports:
        first.respond("m3")
        export(home, "ada", home.write(first))
        assert exports.execute("select count(*) from usage").fetchall() == [(3,)]
    assert lasting.sql("select sum(calls) from daily_usage").fetchall() == [(2,)]
    with pytest.raises(Exception, match="bash_programs needs text"):
        lasting.sql("select count(*) from bash_programs").fetchall()

    shell = home.spawn("shell", "--from", "team", stdin=subprocess.PIPE)
    assert "3 calls" in shell.communicate("select count(*) || ' calls' from usage;", timeout=100)[0]


def test_an_export_by_the_first_release_is_refused_by_name_until_it_is_made_again(home, monkeypatch):
    export(home, "old", home.write(session("own")))
    path = home.root / "team/old/_ccetl_export.json"
    path.write_text(
        json.dumps({key: value for key, value in json.loads(path.read_text()).items() if key != "manifest"})
    )
    refusal = home.run("report", "daily_usage", "--from", "team", code=1).err
    assert f"{path.parent} was exported by ccetl 0.1" in refusal
    assert "export to it again" in refusal
    export(home, "old", home.projects)
    assert home.run("report", "daily_usage", "--from", "team").out
