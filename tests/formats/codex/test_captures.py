from builders import jsonl
from rollouts import Rollout, captured_run, usage

CALLS = "select input_tokens, cache_read_tokens, output_tokens from {} where session_id = '{}' order by all"


def test_runs_count_their_own_part_of_the_total_until_a_rollout_outweighs_them(home):
    listing = {"type": "command_execution", "command": "bash -lc 'ls -a'", "aggregated_output": "No", "exit_code": 2}
    patch = {"type": "file_change", "changes": [{"path": "/work/a.py", "kind": "add"}], "status": "completed"}
    done = {"type": "agent_message", "text": "Done"}
    logged = Rollout()
    logged.ask("Go")
    logged.answer("Done", 70)
    first, second = (captured_run("t1", total, listing, done) for total in (usage(100, 40), usage(350, 140, 30)))
    files = {
        "first": first,
        "copy": first,
        "resumed": second,
        "both": first + second,
        "joined": captured_run("t2", usage(5), patch) + captured_run("t2", usage(12, output=21), done),
        "anew": captured_run("t4", usage(9)) + captured_run("t4", usage(8, output=30)),
        "failed": captured_run("t3", None, listing),
        "logged": captured_run(logged.id, usage(70), listing, done),
    }
    (home.root / "ci").mkdir()
    for name, records in files.items():
        (home.root / f"ci/{name}.jsonl").write_bytes(b"Reading prompt from stdin...\n" + jsonl(records))
    home.run("sync", home.root / "ci")
    assert home.rows("select count(*) from tool_calls") == [(5,)]
    logged.write(home.root / ".codex")
    home.run("sync", home.root / ".codex")

    for view in ("usage", "runs"):
        assert home.rows(CALLS.format(view, "t1")) == [(60, 40, 10), (150, 100, 20)]
        assert home.rows(CALLS.format(view, "t2")) == [(5, 0, 10), (7, 0, 11)]
        assert home.rows(CALLS.format(view, "t4")) == [(8, 0, 30), (9, 0, 10)]
        assert home.rows(CALLS.format(view, logged.id)) == [(70, 0, 10)]
    assert home.rows("select session_id, peak_context_tokens from peak_context") == [(logged.id, 70)]
    assert home.rows("select session_id, target, outcome from tool_calls order by all") == [
        *[("t1", "ls -a", "error")] * 2,
        ("t2", "/work/a.py", "ok"),
        ("t3", "ls -a", "error"),
    ]
    assert home.rows("select session_id, result from runs where is_error") == [("t3", "Out of credit")]
    assert home.column("select session_id from usage where not output_is_final") == ["t3"]
    assert home.column("select count(*) from content_blocks where text = 'Done'") == [4]
