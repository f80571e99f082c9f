import json
import re
import shlex

import pytest

from builders import Log, as_capture, jsonl
from ccetl import Warehouse
from sample_logs import write_sample


def flowing(printed):
    return " ".join(printed.out.split())


def nine_days():
    """On the first two days each call writes its context again. After that it is read."""
    log = Log()
    log.add("custom-title", customTitle="Prune | \x1b[31mthe trees")
    for day in range(9):
        for call in range(6):
            log.say(f"Task {day}.{call}")
            counts = {"read": 100_000} if day > 1 else {"write": 100_000}
            log.respond(f"m{day}-{call}", input=0, output=0, **counts, effort="high", attributionSkill="prune")
            log.wait(minutes=1 if day > 1 else 20)
        log.wait(days=2)
    return log


def test_a_period_is_explained_and_set_against_the_one_before(home):
    log, capture = nine_days(), Log("s9")
    log.respond("odd", model="unheard-of")
    log.records[-1]["timestamp"] = log.records[-2]["timestamp"]
    capture.respond("undated")
    home.write(capture, jsonl(as_capture(capture.records)))
    home.store(log)

    found = json.loads(home.run("explain", "--format", "json").out)
    assert found["period"] == {"since": "2026-06-05", "until": "2026-06-17", "days_with_calls": 7}
    assert found["period_before"] == {"since": "2026-06-01", "until": "2026-06-03", "days_with_calls": 2}
    assert (found["change"]["before_usd"], found["change"]["after_usd"]) == pytest.approx((6, 0.84))
    assert sum(part["change_usd"] for part in found["change"]["parts"]) == pytest.approx(-5.16)
    assert min(found["change"]["parts"], key=lambda part: part["change_usd"])["name"] == "cache_misses"
    assert (found["cost_by"]["skill"][0]["skill"], found["cost_by"]["effort"][0]["effort"]) == ("prune", "high")
    assert found["remarks"] == [
        "No dollar figure includes 1 call with no price: unheard-of.",
        "Left out for having no time: 1 call (under $0.01).",
    ]
    assert "Task 0.0" in home.run(*shlex.split(found["sessions"][0]["command"])[1:]).out

    screen = home.run("explain").out
    assert "\x1b" not in screen
    assert max(map(len, screen.splitlines())) <= 80
    *parts, whole = (float(usd.replace("$", "")) for usd in re.findall(r"[+-]\$[\d.]+$", screen, re.MULTILINE))
    assert (whole, round(sum(parts), 2)) == (-5.16, -5.16)
    assert r"| Prune \| " in home.run("explain", "--format", "markdown").out

    given = Warehouse().explain(since="2026-06-03", until="2026-06-05")
    assert str(given.period_before) == "2026-05-31 to 2026-06-02"
    assert "The first call is from 2026-06-01, so the period before may be incomplete." in given.remarks
    for command in ("explain", "advise"):
        assert "No model calls." in home.run(command, "--since", "2030-01-01").out

    session = flowing(home.run("explain", "s1"))
    assert "$6.84 at list price" in session
    assert "1. Task 0.0 1 $0.50 7%" in session
    assert "expiry 11 1,100,000 $5.28 77%" in session
    assert "No session has an id" in home.run("explain", "nobody", code=2).err


def test_advice_and_whether_it_helped(home):
    home.store(nine_days())
    assert Warehouse().advise().advice == []
    early = home.run("advise", "--until", "2026-06-03").out
    assert "1. Keep the cache of main threads for an hour: saves $4.20 (replayed)" in early
    assert '"promptCacheTtl": "1h"' in early

    compared = flowing(home.run("advise", "--changed-on", "2026-06-05"))
    assert "12 calls before, and 42 after. The average call now costs 96% less, mainly because" in compared
    assert "Cost $0.5000 $0.0200 -$0.4800" in compared
    assert "too little to judge by" in compared
    assert "nothing to compare" in home.run("advise", "--changed-on", "2026-06-01").out
    assert "later than --since" in home.run("advise", "--changed-on", "2026-06-05", "--since", "2026-06-09", code=2).err
    assert "cannot be" in home.run("advise", "--changed-on", "0001-01-01T00:00+02:00", code=2).err
    assert "--changed-on cannot read" in home.run("advise", "--changed-on", "5/6/26", code=2).err


def test_breakdowns_add_up_and_exports_give_the_same_answers(home):
    write_sample(home.projects.parent, sessions=4)
    home.store()
    (total,) = home.column("select sum(cost_usd) from usage")
    views = ("token_kind", "context_size", "effort", "skill", "mcp_server")
    sums = [f"select sum(cost_usd), sum(share) from cost_by_{view}" for view in views]
    sums += [
        "select sum(carried_usd + rewritten_usd + new_usd + output_usd + web_search_usd), 1 from daily_cost_drivers"
    ]
    assert home.rows(" union all ".join(sums)) == [pytest.approx((total, 1))] * len(sums)

    home.run("export", "out")
    own, shared = (json.loads(home.run("advise", "--format=json", *flags).out) for flags in ((), ("--from", "out")))
    assert [pytest.approx(tuple(row.values())) for row in own["advice"]] == home.rows("from advice")
    assert shared["advice"][0]["topic"] == "compaction"
    assert shared["advice"][0] == pytest.approx(own["advice"][0])
    assert "what is loaded and not used" in " ".join(shared["remarks"])
    assert "What filled the context" in home.run("explain", "5a3b", "--from", "out").out
