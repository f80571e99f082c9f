from builders import Log
from ccetl.model.query.database import Database
from ccetl.model.query.scope import Scope
from rollouts import Rollout


def test_reports_tell_the_clients_apart(home):
    claude = Log()
    claude.say("Go")
    claude.respond("m1")
    home.write(claude)
    log = Rollout(day="2026-09-01")
    for number in range(2):  # Under Anthropic's rules the second call would be a miss.
        log.ask("Go", model="gpt-5.6-sol")
        log.call(f"c{number}", "exec_command", cmd="ls | wc")
        log.answer("Done", 10_000, written=10_000, output=0)
    log.write(home.root / ".codex")
    home.run("sync", home.projects, home.root / ".codex")

    assert home.rows("select client, calls, cost_usd from cost_by_client") == [
        ("codex", 2, 0.1),
        ("claude-code", 1, 0.000204),
    ]
    assert home.rows("select client, calls from cost_by_block order by 1") == [("claude-code", 1), ("codex", 2)]
    assert home.rows("from cache_misses") == []
    assert home.column("select cost_usd from cache_lifetime_what_if") == [0.000204] * 3
    columns = "--columns", "program,calls,tool_calls,sessions"
    assert home.run("report", "bash_programs", "--client", "Codex", "--format", "csv", *columns).out.split()[1:] == [
        "ls,2,2,1",
        "wc,2,2,1",
    ]
    assert "The clients are claude-code, codex" in home.run("report", "usage", "--client", "x", code=2).err

    with Database(home.warehouse, Scope(client="codex"), "UTC") as database:
        for name in (name for name, view in database.views.items() if view.is_public):
            assert {row.get("session_id") for row in database.rows(f"from {name}")} <= {log.id, None}, name
