import json
import os

import pytest

from builders import as_capture, jsonl
from histories import chat, contents

UUID = "0f0e0d0c-0b0a-4908-8706-050403020100"
PATHS = "select relative_path, kind from files order by 1"


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def test_with_no_arguments_it_finds_the_usual_places_and_makes_a_private_warehouse(home, monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    monkeypatch.delenv("CCETL_WAREHOUSE")
    home.write(chat("new"))
    put(home.root / ".config/claude/projects/p/old.jsonl", jsonl(chat("old").records))
    summary = json.loads(home.run("sync", "--json").out)
    assert [summary[name] for name in ("files", "records", "responses", "tool_calls")] == [2, 8, 4, 2]
    assert summary["warehouse"].startswith(str(home.root))
    assert os.name == "nt" or os.stat(summary["warehouse"]).st_mode & 0o077 == 0


def test_the_config_dir_can_be_a_list(home, monkeypatch):
    for name in ("a", "b"):
        put(home.root / name / "projects/p/s.jsonl", jsonl(chat(name).records))
        put(home.root / name / "beside.jsonl", jsonl(chat("beside").records))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", f"{home.root / 'a'}, {home.root / 'b'}")
    home.run("sync")
    assert home.loaded_sessions() == ["a", "b"]


def test_every_layout_is_read_and_nothing_beside_projects(home):
    log = chat(UUID)
    agent = log.subagent("a1")
    agent.say("Go")
    files = {
        f"{UUID}.jsonl": jsonl(log.records),
        f"{UUID}.jsonl.superseded-1": jsonl(log.records),
        "agent-a1.jsonl": jsonl(agent.records),
        "empty.jsonl": b"",
        f"{UUID}/subagents/agent-a1.jsonl": jsonl(agent.records),
        f"{UUID}/subagents/agent-a1.meta.json": b"{}",
        f"{UUID}/subagents/workflows/wf_1/journal.jsonl": b'{"type":"result"}\n',
        f"{UUID}/tool-results/cat.jsonl": jsonl(chat("quoted").records),
        f"{UUID}/workflows/script.js": b"let x",
        "memory/notes.json": b"{}",
        "readme.txt": b"hello",
    }
    for name, data in files.items():
        put(home.projects / "p" / name, data)
    put(home.root / ".claude/stray.jsonl", jsonl(chat("stray").records))
    before = contents(home.root / ".claude")
    printed = home.run("sync", home.root)
    assert (printed.err, contents(home.root / ".claude")) == ("", before)
    assert "Skipped 2 files" in printed.out
    assert [(path.removeprefix("projects/p/").replace(UUID, "S"), kind) for path, kind in home.rows(PATHS)] == [
        ("S.jsonl", "transcript"),
        ("S.jsonl.superseded-1", "transcript"),
        ("S/subagents/agent-a1.jsonl", "subagent"),
        ("S/subagents/agent-a1.meta.json", "side_file"),
        ("S/subagents/workflows/wf_1/journal.jsonl", "side_file"),
        ("S/tool-results/cat.jsonl", "side_file"),
        ("S/workflows/script.js", "side_file"),
        ("agent-a1.jsonl", "subagent"),
        ("empty.jsonl", "transcript"),
    ]


def test_code_in_a_folder_named_subagents_is_no_side_file(home):
    put(home.root / "code/projects/app/src/subagents/runner.py", b"pass")
    put(home.root / "code/src/subagents/fixtures/run.json", jsonl(as_capture(chat("c").records)))
    home.run("sync", "code")
    assert home.rows("select relative_path, session_id from stored.files") == [("src/subagents/fixtures/run.json", "c")]


def test_a_named_file_needs_no_suffix_and_a_file_reached_twice_is_read_once(home, symlinks):
    path = home.write(chat())
    (home.root / "links").mkdir()
    (home.root / "links/loop").symlink_to(home.root / "links")
    (home.root / "links/alias.jsonl").symlink_to(path)
    put(home.root / "out.txt", jsonl(as_capture(chat("c").records)))
    home.run("sync", "links", home.projects, path, "out.txt")
    assert home.rows(PATHS) == [("out.txt", "capture"), ("projects/-work-orchard/s1.jsonl", "transcript")]


@pytest.mark.parametrize(
    ("place", "words"),
    [
        (None, "projects holds no logs"),
        ("nowhere", "nowhere does not exist"),
        (".claude/sessions", "Conversations are in"),
        ("other.jsonl", "no record has a session id or a known type"),
    ],
)
def test_finding_nothing_is_an_error_that_names_the_cause(home, place, words):
    put(home.root / ".claude/sessions/7.json", b'{"pid":7,"sessionId":"s1"}')
    put(home.root / "other.jsonl", jsonl([{"type": "measurement", "payload": {}}]))
    assert words in home.run("sync", *filter(None, [place]), code=1).err
    assert home.rows("select outcome, (select count(*) from stored.files) from sync_runs") == [("failed", 0)]


def test_a_known_source_whose_logs_are_gone_only_warns(home):
    path = home.write(chat())
    home.run("sync")
    assert home.run("sync").out.startswith("Nothing new.")
    path.unlink()
    for _ in range(2):
        assert "has no logs any more" in home.run("sync").err


def test_a_utf16_or_unreadable_file_is_named_each_time_and_the_others_load(home, monkeypatch):
    home.write(chat("good"))
    home.write(chat("wide"), jsonl(chat("wide").records).decode().encode("utf-16"))
    locked = home.write(chat("locked"))

    def refuse(path, mode):  # File modes do not stop root.
        if os.path.samefile(path, locked):
            raise PermissionError(13, "Permission denied", path)
        return open(path, mode)

    monkeypatch.setattr("ccetl.ingest.load.content.open", refuse, raising=False)
    for _ in range(2):
        errors = home.run("sync", code=1).err
        assert "locked.jsonl: Permission denied" in errors
        assert "wide.jsonl: it is in UTF-16" in errors
    assert (home.loaded_sessions(), home.column("select max(outcome) from sync_runs")) == (["good"], ["partial"])


def test_a_folder_that_holds_other_things_is_not_made_a_warehouse(home):
    home.write(chat())
    put(home.root / "documents/scratch/thesis.txt", b"mine")
    assert "is no warehouse" in home.run("sync", "--warehouse", "documents", code=1).err
    assert contents(home.root / "documents") == {"scratch/thesis.txt": b"mine"}


def test_a_linked_projects_folder_keeps_its_layout(home, symlinks):
    home.write(chat())
    home.projects.rename(home.root / "elsewhere")
    home.projects.symlink_to(home.root / "elsewhere")
    home.run("sync")
    assert home.rows(PATHS) == [("projects/-work-orchard/s1.jsonl", "transcript")]


@pytest.mark.parametrize(
    ("beside", "loaded", "warning"),
    [
        ([], ["kept", "run"], ""),
        ([".claude.json"], ["kept"], ""),
        (["settings.json"], ["kept"], "only projects was read. If sessions or anything else in it holds logs"),
        (["sessions/7.key", "notes/a.txt"], ["kept"], "holds projects and sessions, as Claude Code's own folder does"),
    ],
)
def test_a_folder_is_not_silently_taken_for_claudes(home, beside, loaded, warning):
    put(home.root / "mine/projects/p/kept.jsonl", jsonl(chat("kept").records))
    put(home.root / "mine/sessions/run.jsonl", jsonl(chat("run").records))
    for name in beside:
        put(home.root / "mine" / name, b"{}")
    said = home.run("sync", "mine").err
    assert warning in said if warning else said == ""
    assert home.loaded_sessions() == loaded


def test_a_capture_that_is_an_array_loads_as_far_as_it_goes(home):
    array = json.dumps(as_capture(chat("c").records)).encode()
    for size, calls in [(len(array) - 20, 1), (len(array), 2)]:
        put(home.root / "run.json", array[:size])
        home.run("sync", "run.json")
        assert home.rows("select count(*), (select count(*) from files) from usage") == [(calls, 1)]
