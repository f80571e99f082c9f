"""The resolved rows are a cache: whatever becomes of it, answers are right or say that they are behind."""

import itertools
import shutil

import pytest

from ccetl.model.resolve.upkeep import update_cache
from ccetl.store.cache import Cache
from faults import Killed, dying_at
from histories import chat

pytestmark = pytest.mark.resolving


def cache_of(home):
    return Cache.of(home.warehouse.generation())


def ask(home):
    printed = home.run("sql", "select count(*) from usage", "--format", "csv")
    return int(printed.out.split()[-1]), printed.err


def sync_without_resolving(home, log):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ccetl.jobs.upkeep.update_cache", lambda *arguments: None)
        home.sync(log)


def test_one_that_is_deleted_damaged_foreign_or_stale_is_made_again(home, monkeypatch):
    home.sync(chat("s1"))
    cache = cache_of(home)
    assert ask(home) == (2, "")

    def flip_a_bit():
        part = cache.part(cache.latest().segments[0], "calls")
        data = bytearray(part.read_bytes())
        data[len(data) // 3] ^= 1
        part.write_bytes(data)

    for harm, calls, remark in [
        (lambda: max(cache.commits.iterdir()).write_text("{"), 2, "is missing or unreadable"),
        (flip_a_bit, 2, "is damaged"),
    ]:
        harm()
        found, printed = ask(home)
        assert (found, remark in " ".join(printed.split())) == (calls, True), printed
    shutil.rmtree(cache.root)
    assert ask(home) == (2, "")
    sync_without_resolving(home, chat("s2"))
    assert ask(home) == (4, "")
    for module in ("freshness", "job"):
        monkeypatch.setattr(f"ccetl.model.resolve.{module}.recipe", lambda: "other SQL")
    assert "another version" in " ".join(home.run("sync").err.split())
    assert (ask(home), len(list(cache.segments.iterdir()))) == ((4, ""), 1)


def test_one_from_a_copy_that_went_another_way_is_not_believed(home):
    home.sync(chat("s1"))
    here = home.warehouse.root
    shutil.copytree(here, home.root / "copy")
    other = home.write(chat("other"))
    home.run("sync", "--warehouse", home.root / "copy")
    other.unlink()
    sync_without_resolving(home, chat("s2"))
    shutil.copytree(home.root / "copy/gen-0001/resolved", cache_of(home).root, dirs_exist_ok=True)
    printed = home.run("sql", "select session_id from sessions order by 1", "--format", "csv")
    assert (printed.out.split()[1:], "other stored batches" in " ".join(printed.err.split())) == (["s1", "s2"], True)


def test_a_reader_says_so_when_it_cannot_catch_up(home, monkeypatch):
    home.sync(chat("s1"))
    sync_without_resolving(home, chat("s2"))
    with home.warehouse.lock(print):
        calls, remark = ask(home)
    assert (calls, "Another ccetl is writing" in remark) == (2, True)

    def refuse(*arguments, **options):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(type(home.warehouse), "lock", refuse)
    calls, remark = ask(home)
    assert (calls, "this run alone" in " ".join(remark.split())) == (4, True)


@pytest.mark.slow
def test_a_kill_at_any_write_of_the_cache_leaves_the_old_rows_or_the_new(home):
    log = chat("s1")
    home.sync(log)
    log.respond("later")
    sync_without_resolving(home, log)
    seen = []
    for step in itertools.count():
        try:
            with dying_at(step, drafts=home.warehouse.scratch):
                update_cache(home.warehouse, None)
            break
        except Killed:
            seen += home.column("select count(*) from usage")
    assert (seen[0], seen == sorted(seen), {*seen, 3}) == (2, True, {2, 3})
    assert home.column("select count(*) from usage") == [3]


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
    sync_without_resolving(home, chat("s1"))
    part = max((home.warehouse.generation().root / "data/calls").iterdir())
    data = bytearray(part.read_bytes())
    data[len(data) // 3] ^= 1
    part.write_bytes(data)
    assert "has been altered" in " ".join(home.run("report", "daily_usage", code=1).err.split())
