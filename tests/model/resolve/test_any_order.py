"""The same logs give the same rows, however they arrive and wherever a kill falls."""

import random
from contextlib import suppress

import pytest

from builders import Log, jsonl
from ccetl.model.query.library import cached_tables
from ccetl.model.query.versions import cache_in
from ccetl.store.folder import WarehouseFolder
from faults import Killed, dying_at
from histories import chat
from tangle import tangled_files


def put(home, name, data):
    path = home.projects / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def snapshot(home):
    """Every resolved row, without the columns that hold a warehouse's own random ids."""
    columns = "columns(lambda name: not regexp_matches(name, 'file_id$|^thread_key$'))"
    with home.database() as database:
        return {
            table: sorted(map(repr, database.execute(f"select {columns} from resolved.{table}").fetchall()))
            for table in cached_tables()
            if table != "links"
        }


def at_once(home):
    home.warehouse = WarehouseFolder(home.root / "at-once")
    home.sync()
    return snapshot(home)


@pytest.mark.parametrize("seed", [3])
def test_neither_the_cutting_nor_the_order_of_loads_nor_a_kill_changes_a_row(home, monkeypatch, seed):
    monkeypatch.setattr("ccetl.model.resolve.job.MANY_SMALL_SEGMENTS", 3)
    monkeypatch.setattr("ccetl.store.compaction.MIN_STRETCH_LENGTH", 4)
    chance, whole = random.Random(seed), tangled_files()
    steps = [name for name in whole for _ in range(1 if name.endswith(".meta.json") else 2)]
    chance.shuffle(steps)
    home.warehouse.make_folder()
    (home.warehouse.root / "config.toml").write_text("sources = ['~/.claude/projects']")
    home.sync(chat("first"))
    monkeypatch.delenv("CCETL_NO_SYNC")
    loads = [home.sync, lambda: home.run("report", "daily_usage"), lambda: home.run("report", "sessions")]
    for number, name in enumerate(steps, 1):
        data = whole[name]
        put(home, name, data[: chance.randint(0, len(data))] if name in steps[number:] else data)
        if number % 3 == 0:
            with suppress(Killed), dying_at(chance.randint(1, 60)):
                loads[number // 3 % 3]()
    spent = home.run("report", "cost_by_branch", "--format", "csv").out
    home.sync()
    assert snapshot(home) == at_once(home)
    assert home.run("report", "cost_by_branch", "--format", "csv", "--warehouse", home.warehouse.root).out == spent


def test_each_file_resolved_in_a_round_of_its_own_finds_all_its_relatives_and_no_stranger(home, monkeypatch):
    for name, data in tangled_files().items():
        put(home, name, data)
    with monkeypatch.context() as patch:
        patch.setattr("ccetl.model.resolve.job.ROUND_BYTES", 1)
        patch.setattr("ccetl.model.resolve.job._Job._next_budget", lambda *sizes: 1)
        summary = home.sync()
    one_by_one = snapshot(home)
    assert (summary.responses, summary.tool_calls) == home.rows(
        "select (select count(*) from usage), (select count(*) from tool_calls)"
    )[0]
    assert one_by_one == at_once(home)
    assert home.rows("select title from sessions where session_id = 'told'") == [("A tale",)]

    cache = cache_in(home.warehouse.generation().root)
    files = cache.part(cache.latest().segments[0], "files")
    families = f"select list_sort(list_distinct(list(session_id))) from '{files}' group by family order by 1"
    assert home.column(families) == [
        ["answer", "child", "echo", "summary", "told"],
        ["gateway-2", "gateway-fork"],
        ["gateway-3"],
        ["new", "old"],
    ]


@pytest.mark.parametrize("bound", ["ROUND_BYTES", "ROUND_LINES"])
def test_a_backlog_past_either_bound_is_resolved_in_rounds(home, monkeypatch, bound):
    monkeypatch.setattr(f"ccetl.model.resolve.job.{bound}", 1)
    for name in ("apple", "pear"):
        log = Log(name)
        log.call(name, "Read", file_path=f"/work/{name}.py")
        put(home, f"orchard/{name}.jsonl", jsonl(log.records))
    assert home.sync().responses == 2
    assert len(cache_in(home.warehouse.generation().root).latest().segments) == 2
