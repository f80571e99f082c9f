"""What `forget` must take though nothing names it, and what it must not give up."""

import pytest

from builders import jsonl
from ccetl.archive.generations import NextGeneration
from ccetl.base.errors import DamageError
from histories import chat, contents, stored_files


def test_the_side_file_of_an_agent_outside_its_sessions_folder_goes_too(home):
    log = chat("going")
    agent = log.subagent("a1")
    agent.say("Look")
    folder = home.write(log).parent
    (folder / "agent-a1.jsonl").write_bytes(jsonl(agent.records))
    (folder / "agent-a1.meta.json").write_text('{"description": "Private"}')
    home.store()
    home.run("forget", "--session", "going", "--yes")
    assert stored_files(home.warehouse) == []


def test_it_gives_up_no_damaged_session_that_was_to_stay(home):
    home.store(chat("staying"))
    generation = home.warehouse.generation()
    damaged = generation.part("events", generation.live_batches()[-1])
    home.store(chat("going"))
    home.projects.rename(home.root / "away")
    damaged.write_bytes(b"Lost")
    generation.parity(generation.live_batches()[1]).unlink()
    before = contents(generation.root / "data")
    home.run("forget", "--session", "going", "--yes", code=1)
    with pytest.raises(DamageError, match=r"staying\.jsonl"):  # Were the damage not met earlier.
        NextGeneration(home.warehouse).adopt()
    assert (home.warehouse.generation().root, contents(generation.root / "data")) == (generation.root, before)
