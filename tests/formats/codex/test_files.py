import json
import re

import pyarrow
import pytest
from pyarrow.parquet import read_table

from builders import jsonl
from ccetl.ingest.load import workers
from histories import chat, contents
from rollouts import Rollout

TOTALS = "select count(*), sum(context_tokens) from usage"


@pytest.fixture
def codex(home):
    folder = home.root / ".codex"
    folder.mkdir()
    (folder / "auth.json").write_text('{"type":"user","sessionId":"canary"}')
    return folder


def talk(text="Go", size=100, **meta):
    log = Rollout(**meta)
    log.ask(text)
    log.answer("Done", size)
    return log


def compress(path):
    packed = path.with_name(f"{path.name}.zst")
    packed.write_bytes(pyarrow.compress(path.read_bytes(), "zstd", asbytes=True))
    path.unlink()
    return packed


def test_the_folder_is_a_usual_place_and_is_read_only_for_its_logs(home, codex):
    home.write(chat())
    path = talk().write(codex)
    (home.projects / path.name).write_bytes(path.read_bytes())
    home.run("sync")
    assert home.column("select distinct path from stored.files where client = 'codex'") == [path.as_posix()]
    assert home.rows("select count(*) from events where session_id = 'canary'") == [(0,)]


def test_a_rollout_can_grow_move_be_compressed_and_be_rewritten(home, codex, monkeypatch):
    log = talk()
    path = log.write(codex)
    home.run("sync", codex)
    log.ask("On")
    log.answer("Done", 200)
    log.write(codex)
    (codex / "archived_sessions").mkdir()
    packed = compress(path.rename(codex / "archived_sessions" / path.name))
    monkeypatch.setattr("ccetl.ingest.load.reader.BATCH_BYTES", 500)
    home.run("sync", codex)
    assert home.rows("select relative_path, bytes_loaded from files") == [
        (f"archived_sessions/{packed.name}", len(jsonl(log.records)))
    ]
    home.run("restore", "back")
    assert contents(home.root / "back") == {f"archived_sessions/{path.name}": jsonl(log.records)}

    # A migration gives the events new shapes, and this copy lies beside the archived one.
    for record in log.records:
        if text := record["payload"].get("message") if record["payload"].get("type") == "user_message" else None:
            record["payload"] = {"type": "item_completed", "item": {"type": "UserMessage", "content": [{"text": text}]}}
    log.write(codex)
    assert json.loads(home.run("sync", codex, "--json").out)["files"] == 1
    assert home.rows(f"select *, (select sum(prompts) from sessions) from ({TOTALS})") == [(2, 300, 2)]


def test_a_compressed_rollout_is_finished_after_an_interruption_and_a_broken_one_is_named(home, codex, monkeypatch):
    compress(talk().write(codex))
    with monkeypatch.context() as patch:
        patch.setattr("ccetl.ingest.load.reader.BATCH_BYTES", 300)
        patch.setattr(workers, "load_tasks", _first_piece_only(workers.load_tasks))
        home.run("sync", codex)
    broken = compress(talk().write(codex))
    broken.write_bytes(broken.read_bytes()[:-9])
    assert f"{broken.name}: it cannot be unpacked" in home.run("sync", codex, code=1).err
    assert home.rows(TOTALS) == [(1, 100)]


def _first_piece_only(load_tasks):
    def load(*arguments):
        loaded = load_tasks(*arguments)
        assert loaded.unfinished
        loaded.unfinished = []
        return loaded

    return load


def test_exclude_and_forget_take_a_session_with_its_subagents(home, codex):
    kept, private, regretted = talk("Keep", 1), talk("Hide", 20, cwd="/work/private"), talk("Regret", 300)
    for log in (kept, private, regretted):
        log.write(codex)
    for log in (private, regretted):
        agent = log.subagent()
        agent.ask("Look")
        agent.answer("Seen", 4000)
        agent.write(codex)
    home.warehouse.make_folder()
    (home.warehouse.root / "config.toml").write_text('exclude = ["/work/private"]')
    home.run("sync", codex)
    assert home.rows(TOTALS) == [(3, 4301)]
    home.run("forget", "--session", regretted.id, "--yes")
    compress(regretted.write(codex))
    home.run("sync", codex)
    assert home.rows("select session_id from files") == [(kept.id,)]


def test_search_show_and_export_work_on_both_clients(home, codex):
    log = talk("Find the quince")
    log.write(codex)
    home.write(chat())
    home.run("sync", home.projects, codex)
    assert log.id[:8] in home.run("search", "quince").out
    assert re.search(r"Codex, .*\n  Done", home.run("show", log.id).out)
    home.run("export", "out", "--client", "codex")
    exported = str([read_table(path).to_pylist() for path in (home.root / "out").rglob("*.parquet")])
    assert log.id in exported
    assert [word for word in ("quince", "claude-") if word in exported] == []
