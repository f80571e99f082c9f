"""ccetl writes and deletes only in a folder that is empty, or that it can prove to be its own."""

import shutil
from pathlib import Path

import pytest

from histories import chat, contents

LOOKALIKES = {
    "runs.jsonl": '{"epoch": 1, "loss": 0.4}\n',
    "ccetl.lock": "",
    "state.json": '{"committed": {}}',
    "warehouse.json": '{"places": {}}',
    "gen-1/generation.json": '{"format": 3}',
    "gen-0001/commits/notes.txt": "Mine",
}


@pytest.mark.parametrize("name", LOOKALIKES)
def test_a_folder_is_not_taken_for_a_warehouse_by_a_name(home, monkeypatch, name):
    monkeypatch.delenv("CCETL_NO_SYNC")
    home.store(chat())
    for path, text in {name: LOOKALIKES[name], "scratch/thesis.txt": "Chapter one"}.items():
        Path("exp", path).parent.mkdir(parents=True, exist_ok=True)
        Path("exp", path).write_text(text)
    before = contents(Path("exp"))
    forget = ["forget", "--session", "s1", "--yes"]
    for command in (["sync"], ["rebuild"], ["verify"], ["report"], ["merge", home.warehouse.root], forget):
        assert "no warehouse" in home.run(*command, "--warehouse", "exp", code=1).err
    assert contents(Path("exp")) == before


@pytest.mark.parametrize("lost", ["gen-*", "gen-*/commits", "gen-*/data"])
def test_a_damaged_warehouse_is_still_its_own(home, lost):
    home.store(chat())
    for path in home.warehouse.root.glob(lost):
        shutil.rmtree(path)
    for path in home.warehouse.root.glob("warehouse*.json"):
        path.unlink()
    (home.warehouse.root / "notes.txt").write_text("Mine")
    home.warehouse.make_folder()
    assert bool(home.warehouse.generation_folders()) == (lost != "gen-*")


def test_what_a_killed_first_sync_of_an_earlier_release_left_is_taken_up(home):
    (home.warehouse.scratch / ("0f" * 8)).mkdir(parents=True)
    (home.warehouse.root / "ccetl.lock").touch()
    home.warehouse.sync_log.write_text(
        '{"started_at":"2026-01-01T00:00:00","duration_ms":3,"outcome":"failed","error":""}'
    )
    assert home.store(chat()).records == 4
