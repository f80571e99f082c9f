import io

import pytest

from builders import jsonl
from histories import stored_files
from rollouts import Rollout


def entry(log, name, minute=0):
    return {"id": log.id, "thread_name": name, "updated_at": f"2026-06-01T11:{minute:02}:00Z"}


@pytest.fixture
def codex(home):
    return home.root / ".codex"


def threads(codex):
    kept, secret = Rollout(), Rollout(cwd="/work/secret")
    agent = secret.subagent()
    for log in (kept, secret, agent):
        log.ask("Go")
        log.event("thread_name_updated", thread_name="In the rollout")
        log.write(codex)
    names = [entry(kept, "Pears"), entry(secret, "Quince"), entry(agent, "Quince jam"), entry(Rollout(), "No rollout")]
    (codex / "session_index.jsonl").write_bytes(b"\xef\xbb\xbf" + jsonl(names).replace(b"\n", b"\r\n") + b'{"id":"cu')
    (codex / "history.jsonl").write_bytes(jsonl([{"session_id": kept.id, "text": "Quince"}]))
    return kept, secret


def rename(codex, *entries):
    with (codex / "session_index.jsonl").open("ab") as index:
        index.write(jsonl(entries))


def holds(home, word):
    return word in repr(stored_files(home.warehouse))


def test_the_latest_name_is_the_title_and_a_forgotten_one_stays_gone(home, codex):
    kept, secret = threads(codex)
    home.run("sync", codex)
    assert home.column("select title from sessions order by 1") == ["Pears", "Quince"]
    assert holds(home, "Quince")
    home.run("forget", "--session", secret.id, "--yes")
    rename(codex, entry(secret, "Quince again", 1), entry(kept, "Apples", 2))
    home.run("sync", codex)
    assert home.rows("select session_id, title from threads") == [(kept.id, "Apples")]
    assert not holds(home, "Quince")


def test_the_names_of_an_excluded_project_are_not_stored(home, codex):
    threads(codex)
    home.warehouse.make_folder()
    (home.warehouse.root / "config.toml").write_text('exclude = ["/work/secret"]')
    home.run("sync", codex)
    assert (holds(home, "Pears"), holds(home, "Quince")) == (True, False)


def test_forget_names_the_index_and_dates_a_name_that_has_no_rollout(home, codex, monkeypatch):
    threads(codex)
    home.run("sync", codex)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Quince jam")))
    assert f"  {(codex / 'session_index.jsonl').as_posix()}\n" in home.run("forget", "--text", "--yes").out
    home.run("forget", "--before", "2026-06-02", "--yes")
    assert not holds(home, "No rollout")
