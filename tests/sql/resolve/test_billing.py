"""What is charged for, and at whose prices."""

import pytest

from builders import Log, token_counts

HEADER = "model,input,cache_write_5m,cache_write_1h,cache_read,output"


def test_a_refusal_is_billed_by_its_category_and_a_tools_searches_to_the_call_that_asked(home):
    log = Log()
    for name, category, output in (("cyber", "cyber", 0), ("none", None, 0), ("bio", "bio", 0), ("late", "cyber", 100)):
        log.respond(name, input=1000, output=0, stop=None)
        refusal = log.respond(name, input=1000, output=output, stop="refusal", model="claude-opus-5-5")
        refusal["message"]["stop_details"] = {"category": category}
    log.respond("unpriced", input=1000, output=0, stop="refusal", model="other")
    usage = {"iterations": [token_counts(1000, 0, type="message"), {"type": "fallback_message"}]}
    for category in ("cyber", "bio"):
        for block in ({"type": "fallback", "trigger": {"category": category}}, "Here it is."):
            log.respond(f"after-{category}", block, input=0, output=0, usage=usage)
    log.call("t1", "WebSearch", query="pears")
    log.answer("t1", toolUseResult={"searchCount": 3})
    log.call("t2", "mcp__db__find")
    log.answer("t2", toolUseResult={"searchCount": 9})
    home.store(log, log.resumed_as("s2"))
    assert home.rows("""select message_id, is_billed, web_searches, cost_usd from usage
        where input_tokens > 0 order by position""") == [
        ("cyber", False, 0, 0),
        ("none", False, 0, 0),
        ("bio", True, 0, 0.004),
        ("late", True, 0, 0.006),
        ("unpriced", False, 0, 0),
        ("after-cyber", False, 0, 0),
        ("after-bio", True, 0, 0.004),
        ("msg-t1", True, 3, 0.030204),
        ("msg-t2", True, 0, 0.000204),
    ]
    assert home.column("select cost_usd from usage_reconciliation where step = 'less_repeats'") == [-0.008]


def test_a_factor_scales_the_list_and_a_row_that_prices_nothing_is_named(home):
    log = Log()
    log.respond("m1", input=0, output=1_000_000, usage={"server_tool_use": {"web_search_requests": 100}})
    log.respond("m2", input=0, output=1_000_000, model="local-large")
    log.respond("m3", input=0, output=1_000_000, model="local-small")
    home.store(log)
    (home.warehouse.root / "config.toml").write_text("price_factor = 0.5")
    home.warehouse.prices.write_text(f"{HEADER}\nlocal-large,0,0,0,0,3\nlocal-smal,0,0,0,0,1\n")
    assert home.rows("select cost_usd, is_list_price from usage where cost_usd > 0 order by ts") == [
        (10.5, False),
        (3, False),
    ]
    printed = home.run("report")
    assert "$13.50 at your prices" in printed.out
    for warnings in (printed.err, home.run("sync").err):
        assert "'local-smal', so its prices change nothing. Did you mean local-small?" in " ".join(warnings.split())
        assert "local-large" not in warnings


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("price_factor = 15", "price_factor = 0.85"),
        ('price_factor = "15%"', "price_factor = 0.85"),
        ("price_factor = nan", "price_factor = 0.85"),
        ('repositories = ["shop"]', "must be a table"),
        ('[repositories]\nshop = "~/shop"', "must be a list"),
        ('[repositories]\nshop = ["~/shop"]\nexclude = ["~/secret"]', "move exclude above"),
    ],
)
def test_a_mistake_in_these_settings_is_named(home, setting, message):
    home.warehouse.root.mkdir()
    (home.warehouse.root / "config.toml").write_text(setting)
    assert message in " ".join(home.run("sync", code=1).err.split())


def test_the_passes_around_an_advisor_are_billed_together_and_are_no_one_context(home):
    def consult(message_id, *passes):
        steps = [{"type": "message"} | token_counts(0, 0, read, write) for read, write in passes]
        steps.insert(1, {"type": "advisor_message", "model": "claude-opus-5-5"} | token_counts(0, 0))
        read, write = map(sum, zip(*passes, strict=True))
        respond(message_id, read=read, write=write, usage={"iterations": steps})

    def respond(message_id, **counts):
        log.respond(message_id, model="claude-sonnet-4-5", input=0, output=0, **counts)

    log = Log(at="2026-04-01T10:00:00")  # Over 200,000 tokens, this model then cost twice as much.
    respond("m1", write=120_000)
    consult("m2", (120_000, 1000), (121_000, 1000))
    respond("m3", read=122_000, write=5000)
    consult("m4", (0, 128_000), (128_000, 1000))
    home.store(log)
    assert home.rows(
        "select context_tokens, rewritten_tokens, cost_usd from usage where call_type = 'response' order by position"
    ) == [(120_000, 0, 0.45), (122_000, 0, 0.0798), (127_000, 0, 0.05535), (129_000, 127_000, 0.52215)]
    assert home.column("select own_tokens from sessions") == [120_000 + 243_000 + 127_000 + 257_000]
