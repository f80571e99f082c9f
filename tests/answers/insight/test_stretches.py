"""`ccetl explain` goes inside a long turn."""

import json

from conversations import a_long_turn


def test_a_long_turn_is_parted_at_commits_compactions_and_subagents(home):
    home.store(*a_long_turn())
    found = json.loads(home.run("explain", "s1", "--format", "json").out)
    assert [(row["stretch"], row["calls"], round(row["cost_usd"], 2)) for row in found["stretches"]] == [
        ("up to commit 1a2b3c4 Prune the pears", 11, 10.0),
        ("subagent: Count the plums", 5, 8.0),
        ("up to compaction 1", 6, 3.0),
        ("to the end of the turn", 4, 1.02),
        ("up to the start of a subagent: Count the plums", 1, 0.0),
    ]
    printed = home.run("explain", "s1").out
    assert "Inside turn 2" in printed
    assert "ccetl show --open s1" in printed
