"""The resolved rows are a cache: whatever becomes of it, answers are right or say that they are behind."""

import itertools
import os
import shutil

import duckdb
import pytest

from ccetl.jobs.writing import writing
from ccetl.model.query.versions import cache_in
from faults import Killed, dying_at
from histories import chat, flip_a_bit
from releases import next_release
from shortcuts import load_template


def cache_of(home):
    return cache_in(home.warehouse.generation().root)


def ask(home):
    printed = home.run("sql", "select count(*) from usage", "--format", "csv")
    return int(printed.out.split()[-1]), printed.err


def ask_the_shell(home):
    with duckdb.connect(home.warehouse.catalog, read_only=True) as shell:
        return shell.execute("select count(*) from usage").fetchall()[0][0]


def cut_short(path):
    path.write_bytes(path.read_bytes()[:100])


def made_a_file(path):
    shutil.rmtree(path)
    path.write_text("Not a folder")


HARMS = {
    "garbled manifest": lambda cache: max(cache.manifests.iterdir()).write_bytes(b"\xff{"),
    "garbled old manifest": lambda cache: min(cache.manifests.iterdir()).write_bytes(b"\xff{"),
    "flipped bit": lambda cache: flip_a_bit(max(cache.segments.glob("*/calls.parquet"))),
    "cut segment": lambda cache: cut_short(min(cache.segments.glob("*/calls.parquet"))),
    "cut unlisted segment": lambda cache: cut_short(
        shutil.copytree(min(cache.segments.iterdir()), cache.segments / "00000000") / "calls.parquet"
    ),
    "no segments": lambda cache: made_a_file(cache.segments),
    "no folder": lambda cache: made_a_file(cache.root.parent),
}


def resolved_three_times(home):
    for name in ("s1", "s2", "s3"):
        home.store(chat(name))
        home.run("report", "daily_usage" if name == "s3" else "sessions")


@pytest.mark.parametrize("harm", HARMS)
def test_no_state_of_it_fails_a_command(home, tmp_path_factory, harm):
    load_template(resolved_three_times, home, tmp_path_factory)
    HARMS[harm](cache_of(home))
    (home.projects / "empty.jsonl").touch()
    said = home.run("sync").err
    assert (ask(home), ask_the_shell(home)) == ((6, ""), 6)
    assert ("is being made again" in said) == (
        harm in ("garbled manifest", "flipped bit", "cut segment", "no segments")
    )


def test_a_release_that_resolves_one_more_column_takes_over(home, monkeypatch):
    monkeypatch.delenv("CCETL_NO_SYNC")
    home.sync(chat("s1"))
    home.write(chat("s2"))
    home.run("report", "daily_usage")
    sync = home.spawn("sync", env=os.environ | {"PYTHONPATH": str(next_release(home.root))})
    assert ("another version" in sync.communicate()[1], sync.returncode) == (True, 0)
    with duckdb.connect(home.warehouse.catalog, read_only=True) as shell:
        assert shell.execute("select count(added) from added").fetchall() == [(4,)]
    assert (ask(home)[0], ask_the_shell(home), cache_of(home).other_versions()) == (4, 4, [])


def test_nothing_that_an_open_shell_could_list_is_deleted(home, monkeypatch):
    monkeypatch.setattr("ccetl.store.cache.KEPT_MANIFESTS", 1)
    monkeypatch.setattr("ccetl.store.cache.GRACE_SECONDS", 0)
    home.sync(chat("s1"))
    first = min(cache_of(home).manifests.iterdir())
    with duckdb.connect(home.warehouse.catalog, read_only=True) as shell:
        home.sync(chat("s2"))
        home.sync()
        assert (first.exists(), shell.execute("select count(*) from usage").fetchall()) == (True, [(4,)])
    home.sync()
    assert not first.exists()


def test_one_from_a_copy_that_went_another_way_is_not_believed(home):
    home.sync(chat("s1"))
    here = home.warehouse.root
    shutil.copytree(here, home.root / "copy")
    other = home.write(chat("other"))
    home.run("sync", "--warehouse", home.root / "copy")
    other.unlink()
    home.store(chat("s2"))
    shutil.copytree(home.root / "copy/gen-0001/resolved", cache_of(home).root.parent, dirs_exist_ok=True)
    printed = home.run("sql", "select session_id from sessions order by 1", "--format", "csv")
    assert (printed.out.split()[1:], "other stored batches" in " ".join(printed.err.split())) == (["s1", "s2"], True)


def test_a_reader_says_so_when_it_cannot_catch_up(home, monkeypatch):
    home.sync(chat("s1"))
    home.store(chat("s2"))
    with home.warehouse.lock(print):
        calls, remark = ask(home)
    assert (calls, "Another ccetl is writing" in remark) == (2, True)

    def refuse(*arguments, **options):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(type(home.warehouse), "lock", refuse)
    calls, remark = ask(home)
    assert (calls, "this run alone" in " ".join(remark.split())) == (4, True)


def test_a_kill_at_any_write_of_the_cache_leaves_the_old_rows_or_the_new(home):
    log = chat("s1")
    home.sync(log)
    log.respond("later")
    home.store(log)
    seen, cache = [], cache_of(home)
    for step in itertools.count():
        try:
            with dying_at(step, drafts=home.warehouse.scratch), writing(home.warehouse, print) as writer:
                writer.resolve(cache)
            break
        except Killed:
            seen.append(ask_the_shell(home))
    assert (seen[0], seen == sorted(seen), {*seen, 3}, ask_the_shell(home)) == (2, True, {2, 3}, 3)


def test_a_small_sync_writes_only_its_family_and_forget_leaves_nothing(home):
    kept = chat("kept")
    home.sync(kept, chat("secret"))
    kept.respond("later")
    home.sync(kept)
    first, second = cache_of(home).latest().segments
    assert (len(first.superseded), second.parts["sessions"].rows, second.parts["calls"].rows) == (1, 1, 3)

    home.run("forget", "--session", "secret", "--yes")
    parts = home.warehouse.root.as_posix() + "/**/segments/*/*.parquet"
    with home.database() as database:
        rows = str(database.execute(f"from read_parquet('{parts}', union_by_name = true)").fetchall())
    assert ("kept" in rows, "secret" in rows) == (True, False)


def test_no_row_is_derived_from_a_part_that_has_been_altered(home):
    home.store(chat("s1"))
    part = max((home.warehouse.generation().root / "data/calls").iterdir())
    data = bytearray(part.read_bytes())
    data[len(data) // 3] ^= 1
    part.write_bytes(data)
    assert "has been altered" in " ".join(home.run("report", "daily_usage", code=1).err.split())
