import os

import pytest

from builders import Log, jsonl

pytestmark = pytest.mark.skipif(os.name != "nt", reason="Elsewhere the shell does this.")


def test_paths_are_expanded_and_words_are_not(home):
    for name in "ab":
        log = Log(name)
        log.say("Open *.jsonl")
        (home.root / f"{name}.jsonl").write_bytes(jsonl(log.records))
    home.run("sync", "*.jsonl", "--warehouse", "%USERPROFILE%/warehouse")
    assert home.column("select session_id from sessions order by 1") == ["a", "b"]
    words = "%USERPROFILE% $HOME *.jsonl"
    assert home.run("sql", f"select '{words}' as words", "--format", "csv").out == f"words\n{words}\n"
    assert "Open *.jsonl" in home.run("search", "*.jsonl").out
