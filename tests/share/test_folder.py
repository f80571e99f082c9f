import json
import shutil

import pytest

from ccetl.share.export.folder import Folder
from ccetl.store.folder import WarehouseFolder
from exports import files_holding, rows, session, stamps
from shortcuts import built_once


class Killed(BaseException):
    pass


@built_once
def two_months(home):
    home.store(session("may", at="2026-05-05T10:00:00"), session("june"))


@pytest.fixture
def out(two_months, monkeypatch):
    return two_months.root / "out"


def test_only_what_changed_is_written_again_and_only_our_files_are_removed(home, out, monkeypatch):
    home.run("export", out)
    mine = out / "usage/month=2026-05/_notes.txt"
    mine.write_text("mine")
    before = stamps(out)

    home.store(session("more"))
    home.run("export", out)
    changed = {name for name, stamp in stamps(out).items() if before.get(name) != stamp}
    assert {name.split("/")[1] for name in changed - {"_ccetl_export.json"}} == {"month=2026-06"}

    assert str(out) in home.run("forget", "--session", "may", "--yes").out
    next(out.glob("usage/month=2026-06/*")).write_bytes(b"cut short")
    home.run("export", out)
    assert rows(out, "usage", "message_id") == [("m-june",), ("m-more",)]
    assert list(out.glob("*/month=2026-05/*")) == [mine]
    assert list(out.glob("*/month=2026-05")) == [mine.parent]


def test_a_view_stays_until_its_folder_or_its_file_is_deleted(home, out):
    home.warehouse.own_views.mkdir()
    (home.warehouse.own_views / "mine.sql").write_text("select text from messages")
    home.run("export", out, "--with-text", "--view", "mine", "--view", "daily_usage", "--view", "cost_by_model")
    (home.warehouse.own_views / "mine.sql").unlink()
    shutil.rmtree(out / "cost_by_model")

    home.run("export", out)

    assert [(out / name).exists() for name in ("mine", "daily_usage", "cost_by_model")] == [False, True, False]
    assert files_holding(out, "secret") == []


@pytest.mark.parametrize("step", ["write", "move"])
def test_after_a_crash_the_next_export_leaves_no_text(home, out, step):
    def die(*arguments):
        raise Killed

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Folder, step, die)
        with pytest.raises(Killed):
            home.run("export", out, "--with-text")
    assert files_holding(out, "secret") != []

    home.run("export", out)

    assert files_holding(out, "secret") == []
    assert rows(out, "usage", "message_id") == [("m-june",), ("m-may",)]


def test_an_export_that_fails_changes_nothing(home, out):
    home.run("export", out, "--since", "2026/6/1")
    before = stamps(out)
    home.store(session("more"))
    home.warehouse.own_views.mkdir()
    (home.warehouse.own_views / "bad.sql").write_text("select text::int as number from messages")

    failure = home.run("export", out, "--since", "2026-06-01", "--with-text", "--view", "bad", code=1)
    assert "bad cannot be exported" in failure.err
    assert "was exported with --since 2026-06-01" in home.run("export", out, "--since", "7d", code=1).err

    assert stamps(out) == before
    assert rows(out, "usage", "message_id") == [("m-june",)]


def test_wrong_calls_and_doubtful_folders_are_refused(home, out):
    assert "Did you mean daily_usage?" in home.run("export", out, "--view", "daily_usag", code=2).err
    assert "no view _usage" in home.run("export", out, "--view", "_usage", code=2).err
    assert "--label needs a name" in home.run("export", out, "--label", " ", code=2).err
    assert "part of the warehouse" in home.run("export", home.warehouse.scratch, code=2).err
    assert not out.exists()
    out.mkdir()
    (out / "_data_dictionary.md").write_text("mine")
    assert "cannot tell who wrote" in home.run("export", out, code=1).err
    (out / "_ccetl_export.json").write_text("[]")
    assert "is damaged" in home.run("export", out, code=1).err
    assert "is a file" in home.run("export", out / "_data_dictionary.md", code=1).err
    assert (out / "_data_dictionary.md").read_text() == "mine"


def test_a_second_export_waits_for_the_first(home, out):
    out.mkdir()
    with Folder(out).workspace(print):
        second = home.spawn("export", out)
        assert "Waiting for another ccetl" in second.stderr.readline()
        assert stamps(out) == {}
    second.communicate(timeout=60)
    assert rows(out, "usage", "message_id") == [("m-june",), ("m-may",)]


def test_a_read_only_warehouse_exports(home, out, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError

    home.rows("from usage")
    monkeypatch.setattr(WarehouseFolder, "lock", refuse)
    before = stamps(home.warehouse.root)

    assert "`ccetl forget` will not name" in home.run("export", out).err

    assert stamps(home.warehouse.root) == before
    assert rows(out, "usage", "message_id") == [("m-june",), ("m-may",)]


def test_sync_exports_without_text_even_when_it_is_partial(home, out):
    printed = home.run("sync", home.projects, home.root / "missing", "--export", out, "--json", code=1)

    assert json.loads(printed.out)["export"]["rows"]["usage"] == 2
    assert files_holding(out, "secret") == []


def test_sync_exports_as_the_folder_was_exported_and_fails_if_that_fails(home, out, monkeypatch):
    home.run("export", out, "--with-text", "--label", "ada", "--since", "2026-06-01", "--view", "daily_usage")
    home.write(session("more"))

    home.run("sync", "--export", out)

    assert rows(out, "daily_usage", "source", "calls") == [("ada", 2)]
    assert rows(out, "sessions", "title") == [("a secret prompt",)] * 2
    assert "The export failed" in home.run("sync", "--export", out / "_data_dictionary.md", code=1).err
