"""Prices, per million tokens: input $4, 5m write $5, 1h write $8, read $0.20, output $20."""

import re
from datetime import date

import pytest

from builders import MODEL, Log, tool_block
from ccetl.model.query.scope import Scope
from rollouts import Rollout


def converse(log, sizes, *, minutes=0, write="write", cached=0, **fields):
    """One call for each size of context, which reads what it can from a cache of the given lifetime."""
    for size in sizes:
        log.wait(minutes=minutes)
        cached = 0 if minutes > (60 if write == "write_1h" else 5) else min(cached, size)
        counts = {"input": 0, "output": 0, "read": cached, write: size - cached}
        log.respond(f"{log.session}-{log.agent}-{len(log.records)}", **counts | fields)
        cached = size
    return log


def compact(log, **facts):
    log.add("system", subtype="compact_boundary", compactMetadata={"trigger": "auto", **facts})


def only(session):
    return Scope(session=session)


def test_a_lifetime_is_replayed_and_advised_for_each_kind_of_thread(home):
    paused = converse(Log("paused"), [100_000] * 10, minutes=20)
    twin = converse(Log("twin"), [100_000] * 10, minutes=20, write="write_1h")
    busy = converse(Log("busy").subagent("a1"), range(10_000, 610_000, 10_000), write="write_1h")
    mended = converse(converse(Log("mended"), [100_000] * 10, minutes=20), [200_000], write="write_1h")
    seldom = converse(Log("seldom"), [900_000] * 4, minutes=20)
    # It has the hour now. 5 minutes would beat what was logged, and the hour throughout would beat that.
    mixed = converse(
        converse(Log("mixed"), [100_000] * 10, minutes=20), range(110_000, 610_000, 10_000), write="write_1h"
    )
    shared = Log("shared")
    agents = [converse(shared.subagent(f"a{n}"), [60_000], write="write_1h", cached=50_000) for n in range(50)]
    home.store(paused, twin, busy, mended, seldom, mixed, *agents)

    costs = "select policy, cost_usd from cache_lifetime_replay"
    # Each of the two is what the other would have been, and its own lifetime gives its real cost.
    assert home.rows(costs, only("paused")) == [("as_logged", 5), ("all_5m", 5), ("all_1h", 0.98)]
    assert home.rows(costs, only("twin")) == [("as_logged", 0.98), ("all_5m", 5), ("all_1h", 0.98)]
    advice = "select setting, value, saving_usd, basis from _advice_on_lifetimes where saving_usd > 0"
    assert home.rows(advice, only("paused")) == [("promptCacheTtl", "1h", 4.02, "replayed")]
    assert home.rows(advice, only("busy")) == [("subagentPromptCacheTtl", "5m", 1.8, "replayed")]
    for session in ("twin", "mended", "seldom", "mixed", "shared"):
        assert home.rows(advice, only(session)) == [], session


def test_a_window_is_replayed_with_the_sizes_of_real_compactions(home):
    steady = Log("steady")
    for _ in range(3):  # The last call of each stretch is just over the limit of a 200,000 window.
        converse(steady, [40_000, 100_000, 160_000, 168_000], cached=20_000)
        compact(steady, preTokens=169_000, postTokens=5000)
    long = converse(Log("long"), [170_000, 180_000, 190_000])
    compact(long, trigger="manual", postTokens=5000)
    converse(long, [47_000], cached=27_000)
    brief = converse(Log("endless"), [20_000])  # Too small to say what a compaction is like.
    compact(brief, trigger="manual", postTokens=1)
    endless = converse(brief, range(20_000, 900_000, 4000))
    mended = converse(Log("mended"), range(20_000, 900_000, 4000))
    compact(mended, preTokens=117_500)
    home.store(steady, long, endless, mended)

    replay = "select compactions, estimated_cost_usd, restart_tokens from compaction_what_if where window_tokens"
    (real,) = home.column("select sum(cost_usd) from usage", only("steady"))
    assert set(home.rows(f"{replay} >= 200000", only("steady"))) == {(0, real, 40_000)}

    # Two calls carry 120,000 tokens less. The compaction reads 170,000, writes 5,000 and has 20,000 cached.
    (real,) = home.column("select sum(cost_usd) from usage", only("long"))
    expected = real - 2 * 0.024 + (0.034 + 0.1 + 0.096)
    assert home.rows(f"{replay} = 200000", only("long")) == [(1, pytest.approx(expected), 47_000)]

    for window, compactions, cost in home.rows(
        "select window_tokens, compactions, estimated_cost_usd from compaction_what_if", only("endless")
    ):
        stepped_compactions, stepped_cost = step_by_step(range(20_000, 900_000, 4000), window)
        assert abs(compactions - stepped_compactions) <= 1 + 0.05 * compactions, window
        assert 0.99 * stepped_cost < cost < 1.06 * stepped_cost, window

    advice = "select setting, value, basis from advice"
    assert home.rows(advice, only("endless")) == [("autoCompactWindow", "400000", "estimated")]
    assert home.rows(advice, only("mended")) == home.rows(advice, only("long")) == []
    (how,) = home.column("select how from _advice_on_compaction", only("endless"))
    assert all(override in how for override in ("/autocompact", "CLAUDE_CODE_AUTO_COMPACT_WINDOW"))


def step_by_step(sizes, window, restart=40_000, summary=10_000):
    compactions = cost = context = previous = 0
    for size in sizes:
        cached = context
        if context > window - 33_000:
            compactions, cost = compactions + 1, cost + context * 0.2 + summary * 20
            context, cached = restart, 0
        context += size - previous
        cost, previous = cost + cached * 0.2 + (context - cached) * 5, size
    return compactions, cost / 1e6


def test_subagents_are_repriced_as_a_bound(home):
    main = Log()
    runs = {"reviewer": (5, MODEL), "rare": (4, MODEL), "fork": (5, MODEL), "cheap": (5, "claude-sonnet-5")}
    agents = [
        converse(main.subagent(f"{kind}{n}", agentType=kind), [100_000, 110_000], model=model, output=1000)
        for kind, (count, model) in runs.items()
        for n in range(count)
    ]
    models = ("claude-opus-5-6", "us.anthropic.claude-sonnet-5-6-v1", "claude-haiku-5-5")
    agents += [converse(main.subagent(f"own{n}"), [90_000, 150_000], model=it, output=9) for n, it in enumerate(models)]
    home.store(*agents)
    same = home.rows("select cost_usd, repriced_usd from repriced_subagents where model = logged_model")
    assert len(same) == 3
    assert [cost for cost, _ in same] == [repriced for _, repriced in same]
    assert home.rows("select action, setting, value, saving_usd, is_bound from advice") == [
        ("Try reviewer subagents on Sonnet", "model", "claude-sonnet-5-6", 1.525, True)
    ]


def skills(**lengths):
    return {"names": list(lengths), "content": "".join(f"- {n}: ".ljust(c - 1, "x") + "\n" for n, c in lengths.items())}


def test_what_is_loaded_costs_only_in_the_calls_that_carried_it(home):
    log = Log()
    log.attach("skill_listing", **skills(poems=4000))
    log.attach("deferred_tools_delta", addedNames=["mcp__wiki__find_pages_by_their_long_name", "WebFetch"])
    log.attach("hook_additional_context", hookName="SessionStart", content=["h" * 400])
    converse(log, [20_000, 21_000])
    log.wait(days=1)
    log.attach("skill_listing", **skills(poems=4000))
    log.attach("deferred_tools_delta", removedNames=["mcp__wiki__find_pages_by_their_long_name"])
    log.attach("hook_additional_context", hookName="SessionStart", content=["h" * 400])
    converse(log, [23_000, 24_000], cached=21_000)
    compact(log)
    converse(log, [9000])
    home.store(log, log.resumed_as("s2"))
    costs = "select name, sessions, uses, estimated_cost_usd * 1e6 from context_sources where kind != 'tool'"
    # In millionths of a dollar. Each load is written once at 5, and read at 0.2 by the later calls.
    assert home.rows(costs) == [("poems", 1, 0, 10_400), ("SessionStart", 1, None, 1080), ("wiki", 1, 0, 52)]
    assert home.rows(costs, Scope(since=date(2026, 6, 2))) == [("poems", 1, 0, 5200), ("SessionStart", 1, None, 560)]


def test_only_what_is_never_used_and_can_be_unloaded_is_advised(home):
    logs = [Log(f"s{number}") for number in range(5)]
    names = ("idle", 'o"dd', "called", "typed", "opened", "dead:one", "live:one", "live:two", "served:one")
    for log in logs:
        log.attach("skill_listing", **skills(**dict.fromkeys(names, 400)))
        log.attach("agent_listing_delta", addedTypes=["Plan", "poet", "tester"], addedLines=["x" * 90] * 3)
        servers = ("claude_ai_Old_Mail", "db", "ide", "plugin_served_api")
        log.attach("deferred_tools_delta", addedNames=[f"mcp__{server}__go" for server in servers])
        log.attach("nested_memory", path="/work/orchard/src/CLAUDE.md", content={"content": "m" * 900})
        converse(log, [20_000])
    log.attach("skill_listing", isInitial=False, **skills(recent=400))
    log.say("<command-name>/typed</command-name>")
    log.call("t1", "Skill", skill="called")
    log.call("t2", "Skill", skill="live:two")
    log.call("t3", "Read", file_path="/home/me/.claude/skills/opened/SKILL.md")
    log.call("t4", "mcp__db__go")
    log.call("t5", "mcp__plugin_served_api__go")
    home.store(*logs, converse(log.subagent("a1", agentType="tester"), [1000]))
    assert home.rows("select how, is_bound from _advice_on_sources order by topic") == [
        ('Edit it, or in settings.json: "claudeMdExcludes": ["/work/orchard/src/CLAUDE.md"]', True),
        ('In settings.json, add to "deny" under "permissions": "Agent(poet)"', False),
        ('In /mcp, in each project, disable "claude.ai Old Mail"', False),
        ('In /plugin, disable "dead"', False),
        (
            'In settings.json: "skillOverrides": {"idle": "user-invocable-only", "o\\"dd": "user-invocable-only"}',
            False,
        ),
    ]
    assert home.rows("from advice") == [], "None of it saves a dollar."


def test_large_results_and_repeated_reads(home):
    log = Log()

    def use(name, chars, **arguments):
        call = f"t{len(log.records)}"
        log.respond(f"m-{call}", tool_block(call, name, **arguments), input=0, output=0, read=1000, write=1)
        log.answer(call, "x" * chars)

    for name, chars in [("Read", 400), ("Read", 400), ("Read", 800), ("Edit", 9), ("Read", 400)]:
        use(name, chars, file_path="/a.py")
    compact(log)
    for _ in range(5):
        use("Bash", 24_000)
    use("Read", 400, file_path="/a.py")
    for _ in range(20):
        use("Bash", 16_000)
    home.store(log)
    assert home.rows("select path, repeats, estimated_tokens from repeated_reads") == [("/a.py", 1, 100)]
    # Five times 2,000 tokens over the limit, each written once and read by 24, 23 ... 20 calls.
    assert home.rows("select setting, value, saving_usd, is_bound from _advice_on_results") == [
        ("bashOutputMaxChars", "16000", 0.094, True)
    ]


def test_the_growth_of_a_context_is_given_to_what_caused_it(home):
    log = Log()
    log.respond("m1", tool_block("t1", "Read"), tool_block("t2"), input=10_000, output=100)
    log.answer("t1", "x" * 300)
    log.answer("t2", "x" * 100)
    log.respond("m2", input=14_100, output=200)
    log.say("And this")
    log.respond("m3", input=14_800)
    log.respond("m4", input=14_000)
    compact(log)
    log.respond("m5", input=5000)
    codex = Rollout()
    codex.ask("Prune")
    codex.answer("Done", 900_000)
    home.write(log)
    home.run("sync", home.projects, codex.write(home.root / ".codex"))
    assert home.rows("select * exclude (share) from context_by_origin", only("s1")) == [
        ("start", None, 10_000, 40_000),
        ("tool_result", "Read", 3000, 9000),
        ("compaction", None, 5000, 5000),
        ("tool_result", "Bash", 1000, 3000),
        ("prompt", None, 500, 1000),
        ("output", None, 300, 700),
        ("cleared", None, -800, -800),
    ]
    assert home.rows("from compaction_what_if") == home.rows("from compaction_what_if", only("s1"))
    assert re.search(r"Nothing to change.*1 call \(.*\$.*\) of Codex", " ".join(home.run("advise").out.split()))


def test_advice_on_a_model_names_it_exactly_and_sees_one_that_the_call_asked_for(home):
    log = Log()
    agents = []
    for number in range(10):
        asked = {"model": "opus"} if number < 5 else {}
        log.call(f"t{number}", "Agent", prompt="Look", subagent_type="general-purpose", **asked)
        agents.append(log.subagent(f"a{number}", toolUseId=f"t{number}"))
        agents[-1].respond(f"m{number}", input=0, output=100_000 if asked else 200_000)
    home.store(log, *agents)
    assert home.rows("select topic, setting, value, saving_usd, contains(how, value) from advice") == [
        ("subagent_model", "CLAUDE_CODE_SUBAGENT_MODEL", "claude-sonnet-5-6", 10, True),
        ("subagent_calls", "CLAUDE.md", "claude-sonnet-5-6", 5, True),
    ]


def test_a_compaction_by_a_model_with_a_smaller_window_shows_no_setting(home):
    large, small = converse(Log("large"), range(20_000, 900_000, 40_000)), Log("small", at="2026-07-01T10:00:00")
    small.respond("m-small", model="claude-haiku-4-5", input=167_500)
    compact(small, preTokens=167_500)
    home.store(large, small)
    assert home.column("select distinct is_in_force from compaction_what_if") == [False]
