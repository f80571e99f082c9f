"""Per million tokens the model costs $4 for input, $5 and $8 for writes, $0.20 for reads and $20 for output."""

from datetime import date

from builders import MODEL, Log
from examples import Examples

MISSES = "select message_id, cause, rewritten_tokens, extra_cost_usd from cache_misses"
SECOND_DAY = date(2026, 6, 2)

examples = Examples()


def compact(log, **facts):
    log.add("system", subtype="compact_boundary", compactMetadata=facts)


def reason(name):
    return {"cache_miss_reason": {"type": name}}


def test_hit_rate_and_savings_by_each_grouping(home):
    log, other = Log(), Log("s2", cwd="/work/blog", at="2026-06-02T10:00:00")
    log.respond("m1", input=0, write=100_000, write_1h=100_000)
    agent = log.subagent("a1")
    agent.respond("m2", input=200_000, read=600_000, model=f"{MODEL}-20260101")
    other.respond("m3", input=30, read=10, model="unheard-of")
    other.respond("m4", input=0, model="silent")
    home.store(log, agent, other)
    priced, unpriced = (2, 0.6, 1.78, 200_000, 600_000, 200_000, 0), (2, 0.25, None, 30, 10, 0, 2)
    assert home.rows("from cache_by_model") == [
        (MODEL, *priced),
        ("unheard-of", 1, 0.25, None, 30, 10, 0, 1),
        ("silent", 1, None, None, 0, 0, 0, 1),
    ]
    assert home.rows("from cache_by_day") == [(date(2026, 6, 1), *priced), (date(2026, 6, 2), *unpriced)]
    assert home.rows("from cache_by_project") == [("/work/orchard", *priced), ("/work/blog", *unpriced)]
    by_session = home.rows("select * exclude (title) from cache_by_session")
    assert by_session == [("s1", "/work/orchard", *priced), ("s2", "/work/blog", *unpriced)]


@examples.add
def missed(log):
    log.respond("cold", write=100_000)
    log.wait(minutes=6)
    log.respond("late", write_1h=101_000, diagnostics=reason("previous_message_not_found"))
    log.wait(minutes=50)
    log.respond("within-the-hour", read=1000, write=50_000, write_1h=50_000)
    log.respond("told", read=91_000, write=10_000, diagnostics=reason("tools_changed"))
    log.version = "2.1.201"
    log.respond("upgraded", read=81_000, write=20_000)
    compact(log, trigger="auto")
    log.respond("compacted", read=1000, write=5000)
    log.wait(days=1)
    log.respond("switched", write=7000, model="unheard-of")


def test_each_miss_has_its_cause_and_price(missed):
    assert missed.rows(MISSES) == [
        ("late", "expiry", 100_000, 0.78),
        ("within-the-hour", "unknown", 100_000, 0.63),
        ("told", "tools_changed", 10_000, 0.048),
        ("upgraded", "client_upgrade", 20_000, 0.096),
        ("compacted", "compaction", 5000, 0.024),
        ("switched", "model_changed", 6000, None),
    ]
    assert missed.rows("select * exclude (meaning, remedy) from cache_miss_causes") == [
        ("expiry", 1, 100_000, 0.78, 0),
        ("unknown", 1, 100_000, 0.63, 0),
        ("client_upgrade", 1, 20_000, 0.096, 0),
        ("tools_changed", 1, 10_000, 0.048, 0),
        ("compaction", 1, 5000, 0.024, 0),
        ("model_changed", 1, 6000, None, 1),
    ]
    assert missed.rows(MISSES, since=SECOND_DAY) == [("switched", "model_changed", 6000, None)]


@examples.add
def unbroken(log):
    log.respond("uncached", input=50_000)
    log.wait(hours=2)
    log.respond("first-write", write=100_000)
    agent = log.subagent("a1")
    agent.respond("other-thread", write=30_000)
    advice = {"type": "advisor_message", "model": MODEL, "cache_creation_input_tokens": 90_000}
    log.respond("grown", read=100_000, write=40_000, usage={"iterations": [advice]})
    log.respond("wound-back", read=60_000, write=500)
    log.respond("shrunk", read=20_000)
    fork = log.resumed_as("unbroken-fork")
    fork.respond("forked", read=20_000, write=100)
    return [agent, fork]


def test_no_miss_is_invented(unbroken):
    assert unbroken.rows(MISSES) == []


@examples.add
def silent(log):
    log.respond("first", write=100_000)
    log.respond("zeros", input=0)
    log.respond("error", input=0, model="<synthetic>")
    log.respond("again", write=100_000)


def test_a_call_that_reports_no_prompt_hides_no_miss(silent):
    assert silent.rows(MISSES) == [("again", "unknown", 100_000, 0.48)]


def test_what_other_cache_lifetimes_would_have_cost(home):
    short, long = Log(), Log("s2")
    for number, minutes in enumerate((0, 10, 90)):
        short.wait(minutes=minutes)
        short.respond(f"short{number}", input=0, output=0, write=100_000)
    long.respond("long0", input=0, output=0, write_1h=200_000)
    for number, minutes in enumerate((10, 1), 1):
        long.wait(minutes=minutes)
        long.respond(f"long{number}", input=0, output=0, read=200_000)
    long.respond("unpriced", model="unheard-of")
    home.store(short, long)
    assert home.rows("from cache_lifetime_what_if") == [
        ("as_logged", 3.18, 0, 400_000, 500_000, 1, 0),
        ("all_5m", 3.54, 0.36, 200_000, 700_000, 1, 0),
        ("all_1h", 3.3, 0.12, 500_000, 400_000, 1, 0),
    ]


@examples.add
def compacting(log):
    log.respond("compacting-1", input=150_000)
    log.respond("compacting-2", input=250_000)
    agent = log.subagent("a1")
    compact(log, trigger="auto", preTokens=251_000, postTokens=900, durationMs=40)
    agent.respond("compacting-3", input=50_000, model="small")
    log.wait(days=1)
    log.respond("compacting-4", input=20_000)
    log.respond("compacting-5", input=30_000)
    compact(log, trigger="manual")
    return [agent]


def test_context_is_followed_through_compactions(compacting):
    steps = "select agent_id, call_number, context_tokens, is_after_compaction from context_by_call"
    later = [(None, 3, 20_000, True), (None, 4, 30_000, False)]
    assert compacting.rows(steps) == [
        (None, 1, 150_000, False),
        (None, 2, 250_000, False),
        *later,
        ("a1", 1, 50_000, False),
    ]
    assert compacting.rows(steps, since=SECOND_DAY) == later
    assert compacting.rows(
        "select trigger, before_tokens, after_tokens, kept_tokens, duration_ms from compactions"
    ) == [
        ("auto", 251_000, 20_000, 900, 40),
        ("manual", 30_000, None, None, None),
    ]
    assert compacting.rows("select * exclude (project, title) from peak_context") == [
        ("compacting", MODEL, 4, 250_000, 1_000_000, 0.25),
        ("compacting", "small", 1, 50_000, 200_000, 0.25),
    ]


def test_the_spread_of_first_calls_leaves_out_forks_and_subagents(home):
    logs = [Log("s1", version="2.1.10"), Log("s2", version="2.1.10"), Log("s3", version="2.1.9")]
    for log, read, write in zip(logs, (0, 12_000, 0), (10_000, 8000, 5000), strict=True):
        log.respond(f"first-{log.session}", input=0, read=read, write=write)
        log.respond(f"second-{log.session}", read=90_000)
    fork, agent = logs[0].resumed_as("s4"), logs[0].subagent("a1")
    fork.respond("forked", input=0, read=95_000)
    agent.respond("delegated", write=700)
    home.store(*logs, fork, agent)
    assert home.rows("select session_id, context_tokens, cache_read_tokens, is_continued from first_calls") == [
        ("s1", 10_000, 0, False),
        ("s2", 20_000, 12_000, False),
        ("s3", 5000, 0, False),
        ("s4", 95_000, 95_000, True),
    ]
    assert home.rows("from first_call_spread") == [
        ("2.1.9", MODEL, 1, 5000, 5000, 5000, 0, 0),
        ("2.1.10", MODEL, 2, 10_000, 15_000, 20_000, 6000, 0.5),
    ]
