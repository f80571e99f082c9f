import json
import time

import pytest

from ccetl.jobs.sync import sync
from ccetl.store.generation import Batch, PartSize
from histories import chat, flip_a_bit

pytestmark = pytest.mark.usefixtures("no_views")
DAY = 86_400


@pytest.fixture
def nightly(home, monkeypatch):
    """A warehouse of six batches that counts as large, and a sync that runs so many days after the one before."""
    for number in range(6):
        home.sync(chat(f"s{number}"))
    clock = [time.time()]
    monkeypatch.setattr("ccetl.archive.scrub.MIN_SHARE_BYTES", 1)
    monkeypatch.setattr(time, "time", lambda: clock[0])

    def run(days=1):
        clock[0] += days * DAY
        return sync(home.warehouse, [home.projects]).errors

    return run


@pytest.mark.parametrize("days", [1, 7])
def test_every_part_is_read_within_a_month_a_share_at_a_time(home, nightly, monkeypatch, days):
    read, digest = [], PartSize.of
    monkeypatch.setattr(PartSize, "of", staticmethod(lambda path, rows: read.append(path) or digest(path, rows)))
    everything, shares = set(home.warehouse.generation().root.glob("data/*/*")), []
    for _ in range(28 // days):
        assert nightly(days) == []
        shares.append(set(read))
        read.clear()
    assert set().union(*shares) == everything
    assert max(map(len, shares)) < len(everything)
    assert (nightly(0.1), read) == ([], [])


def test_a_flipped_bit_fails_every_sync_until_it_is_mended_and_status_says_when_all_was_sound(home, nightly):
    def checked_at():
        return home.warehouse.state().checked["all_at"]

    began = checked_at()
    flip_a_bit(home.warehouse.generation().part("calls", Batch(5, 5)))
    errors = next(filter(None, (nightly() for _ in range(28))))
    assert "00000005-00000005.parquet has been altered. Run `ccetl verify`" in errors[0]
    assert (nightly(0), checked_at()) == (errors, began)
    home.run("rebuild")
    assert (nightly(), checked_at() > began) == ([], True)


def test_with_no_record_of_a_check_all_is_checked_and_verify_counts_as_one(home):
    home.sync(chat())
    (home.warehouse.root / "state.json").unlink()
    assert "Checked    not yet" in home.run("status").out
    home.run("verify")
    assert json.loads(home.run("status", "--json").out)["checked_at"]
    (home.warehouse.root / "state.json").unlink()
    flip_a_bit(home.warehouse.generation().part("blobs", Batch(0, 0)))
    assert "has been altered" in home.run("sync", code=1).err
