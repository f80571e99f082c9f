import json
import time

import pytest

from ccetl.jobs.sync import sync
from ccetl.store.generation import Batch
from ccetl.store.markers import PartSize
from histories import chat, contents, flip_a_bit, wreck_the_text

DAY = 86_400


@pytest.fixture
def nightly(home, monkeypatch):
    """A warehouse of six batches that counts as large, and a sync that runs so many days after the one before."""
    for number in range(6):
        home.store(chat(f"s{number}"))
    home.sync()
    clock = [time.time()]
    monkeypatch.setattr("ccetl.archive.scrub.MIN_SHARE_BYTES", 1)
    monkeypatch.setattr(time, "time", lambda: clock[0])

    def run(days=1, warn=print):
        clock[0] += days * DAY
        return sync(home.warehouse, [home.projects], warn=warn).errors

    return run


@pytest.mark.parametrize("days", [1, 7])
def test_every_part_is_read_within_a_month_a_share_at_a_time(home, nightly, monkeypatch, days):
    read, digest = [], PartSize.of
    monkeypatch.setattr(PartSize, "of", staticmethod(lambda path, rows: read.append(path) or digest(path, rows)))
    everything, shares = set(home.warehouse.generation().root.glob("data/*/*")), []
    for _ in range(28 // days):
        assert nightly(days) == []
        shares.append({path for path in read if path.parents[1].name == "data"})
        read.clear()
    assert set().union(*shares) == everything
    assert max(map(len, shares)) < len(everything)
    assert (nightly(0.1), everything.intersection(read)) == ([], set())


@pytest.mark.parametrize("place", ["data/events/00000005-00000005.parquet", "parity/00000005-00000005"])
def test_it_mends_what_it_finds_and_says_so(home, nightly, place):
    root, said = home.warehouse.generation().root, []
    before = contents(root)
    flip_a_bit(root / place)
    assert [nightly(2, said.append) for _ in range(14)] == [[]] * 14
    assert (contents(root), len(said), f"{root / place} was damaged, and has been mended" in said[0]) == (
        before,
        1,
        True,
    )


def test_a_loss_fails_every_sync_until_it_is_accepted_and_status_says_when_all_was_sound(home, nightly):
    def checked_at():
        return home.warehouse.hints().checked["all_at"]

    began = checked_at()
    next(home.projects.rglob("s4.jsonl")).unlink()
    wreck_the_text(home.warehouse.generation().part("events", Batch(5, 5)))
    errors = next(filter(None, (nightly() for _ in range(28))))
    assert "00000005-00000005.parquet has been altered. Run `ccetl rebuild`" in errors[0]
    assert (nightly(0), checked_at()) == (errors, began)
    home.run("rebuild", "--accept-loss")
    assert (nightly(), checked_at() > began) == ([], True)


def test_with_no_record_of_a_check_all_is_checked_and_verify_counts_as_one(home):
    home.sync(chat())
    (home.warehouse.root / "state.json").unlink()
    assert "Checked    not yet" in home.run("status").out
    home.run("verify")
    assert json.loads(home.run("status", "--json").out)["checked_at"]
    flip_a_bit(home.warehouse.generation().part("blobs", Batch(0, 0)))
    assert "has been mended" in home.run("sync").err
