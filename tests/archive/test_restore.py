import os
import shutil
import time

from builders import Log, as_capture, jsonl
from histories import chat, contents


def test_every_byte_comes_back_after_a_rebuild_with_no_source(home):
    log = chat()
    whole = jsonl(log.records)
    path = home.write(log, b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n\n") + b"\0\0junk\xff\n" + whole[:25])
    home.write(log.subagent("a1", agentType="Explore"))
    (path.with_suffix("") / "tool-results").mkdir()
    (path.with_suffix("") / "tool-results/big.bin").write_bytes(bytes(range(256)))
    os.utime(path, (1, 1))
    original = contents(home.projects)
    home.store()
    shutil.rmtree(home.projects)
    home.run("rebuild")
    began = time.time()
    assert "of 4 files" in home.run("restore", "back").out
    assert contents(home.root / "back/projects") == original
    assert (home.root / "back/projects" / log.relative_path).stat().st_mtime >= began - 2
    assert os.listdir(home.root / "back") == ["projects"]


def test_captures_with_one_name_do_not_collide_and_loose_transcripts_get_the_clients_layout(home):
    captures = [jsonl(as_capture(chat(session).records)) for session in ("c1", "c22")]
    for folder, data in zip(("one", "two"), captures, strict=True):
        (home.root / folder).mkdir()
        (home.root / folder / "run.jsonl").write_bytes(data)
    (home.root / "one/s1.jsonl").write_bytes(jsonl(chat().records))
    home.run("sync", "one", "two")
    home.run("restore", "back")
    assert sorted(contents(home.root / "back/other").values()) == sorted(captures)
    assert list(contents(home.root / "back/projects")) == ["-work-orchard/s1.jsonl"]


def test_one_session_and_its_earlier_versions_on_request(home):
    log = chat("abc")
    home.store(log, chat("abd"))
    first = jsonl(log.records)
    log.records.pop(0)
    home.store(log)
    assert "abc, abd" in home.run("restore", "back", "--session", "ab", code=2).err
    assert "1 earlier version" in home.run("restore", "back", "--session", "abc").out
    home.run("restore", "back", "--session", "abc", "--all-versions")
    assert contents(home.root / "back") == {
        "projects/-work-orchard/abc.jsonl": jsonl(log.records),
        "versions/1/projects/-work-orchard/abc.jsonl": first,
    }


def test_nothing_that_differs_is_overwritten_and_no_link_leads_outside(home):
    home.store(chat("s1"), chat("s2"), chat("s3", cwd="/work/linked"))
    projects = home.root / "back/projects"
    (projects / "-work-orchard").mkdir(parents=True)
    (projects / "-work-orchard/s1.jsonl").write_text("mine")
    (home.root / "outside").mkdir()
    (projects / "-work-linked").symlink_to(home.root / "outside")
    errors = home.run("restore", "back", code=1).err
    assert "s1.jsonl exists and differs" in errors
    assert "s3.jsonl leads outside" in errors
    assert contents(projects / "-work-orchard") == {"s1.jsonl": b"mine", "s2.jsonl": jsonl(chat("s2").records)}
    assert contents(home.root / "outside") == {}


def test_restoring_into_the_source_stores_nothing_twice(home):
    path = home.write(chat())
    home.store()
    path.unlink()
    home.run("restore", home.projects.parent)
    assert (home.sync().bytes, home.column("select count(*) from files")) == (0, [1])


def test_lines_and_side_files_larger_than_a_batch_come_back(home, monkeypatch):
    for module in ("ingest.load.reader", "ingest.load.workers", "archive.replay"):
        monkeypatch.setattr(f"ccetl.{module}.BATCH_BYTES", 700)
    log = Log()
    log.say("long " * 900)
    log.respond("m1")
    side = home.write(log).with_suffix("") / "tool-results/out.txt"
    side.parent.mkdir(parents=True)
    side.write_text("side " * 500)
    home.store()
    home.run("rebuild")
    home.run("restore", "back")
    assert contents(home.root / "back/projects") == contents(home.projects)
    assert home.column("select status from events") == ["ok", "ok"]
