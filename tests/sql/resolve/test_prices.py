from datetime import date

import pytest

from builders import Log
from ccetl.formats.model_names import model_named
from ccetl.model.pricing.sheet import RATES, read_list_prices, read_sheet
from ccetl.model.pricing.table import LIST_PRICES

HEADER = "model,input,cache_write_5m,cache_write_1h,cache_read,output"
# As the price lists give them: input, 5-minute write, 1-hour write, read, output.
PUBLISHED = {
    "opus-5-6 opus-5-5": (4, 5, 8, 0.2, 20),
    "sonnet-5-6 sonnet-5-5": (2, 2.5, 4, 0.1, 10),
    "fable-5-2 mythos-5-2": (8, 10, 16, 0.2, 40),
    "fable-5-1 mythos-5-1": (10, 12.5, 20, 0.25, 50),
    "fable-5 mythos-5": (10, 12.5, 20, 1, 50),
    "opus-5 opus-4-8 opus-4-7 opus-4-6 opus-4-5": (5, 6.25, 10, 0.5, 25),
    "opus-4-1 opus-4 3-opus": (15, 18.75, 30, 1.5, 75),
    "sonnet-5": (2, 2.5, 4, 0.2, 10),
    "sonnet-4-6 sonnet-4-5 sonnet-4 3-7-sonnet 3-5-sonnet": (3, 3.75, 6, 0.3, 15),
    "haiku-5-5": (0.1, 0.125, 0.2, 0.01, 0.5),
    "haiku-4-5": (1, 1.25, 2, 0.1, 5),
    "3-5-haiku": (0.8, 1, 1.6, 0.08, 4),
    "3-haiku": (0.25, 0.3, 0.5, 0.03, 1.25),
}
FAST_FACTORS = {
    "opus-4-6": 6,
    "opus-4-7": 6,
    "opus-4-8": 2,
    "opus-5": 2,
    "opus-5-5": 2,
    "fable-5-2": 2,
    "mythos-5-2": 2,
}


def test_the_shipped_sheet_is_the_published_prices_and_their_stated_multiples():
    base = {model: rates for models, rates in PUBLISHED.items() for model in models.split()}
    expected = {(model, False, date.max, -1): rates for model, rates in base.items()}
    for model, factor in FAST_FACTORS.items():
        expected[model, True, date.max, -1] = [rate * factor for rate in base[model]]
    march, may = date(2026, 3, 13), date(2026, 5, 1)
    long_context = [("sonnet-4", False, may), ("sonnet-4-5", False, may), ("sonnet-4-6", False, march)]
    for model, is_fast, before in [*long_context, ("opus-4-6", False, march), ("opus-4-6", True, march)]:
        *prompt, output = expected[model, is_fast, date.max, -1]
        expected[model, is_fast, before, 200_000] = [*(rate * 2 for rate in prompt), output * 1.5]
    for before, over in ((date.max, -1), (march, 200_000)):
        expected["opus-4-6", True, date(2026, 2, 17), over] = [r / 2 for r in expected["opus-4-6", True, before, over]]
    expected["sonnet-5-5", False, date(2026, 10, 7), -1] = (2, 2.5, 4, 0.2, 10)
    expected["haiku-5-5", False, date.max, 100_000] = (0.5, 0.625, 1, 0.05, 2.5)

    sheet = read_sheet(LIST_PRICES)
    shipped = {}
    for price in (price for price in sheet.prices if price.model.startswith("claude-")):
        model = price.model.removeprefix("claude-")
        shipped[model, price.is_fast, price.before, price.over_tokens] = [price.amounts[name] for name in RATES]
        generation = [int(part) for part in model.split("-") if part.isdigit()]
        factors = [1.1 if generation >= first else 1 for first in ([4, 6], [4, 5])]
        assert [price.amounts[name] for name in ("web_search", "us_factor", "regional_factor")] == [10, *factors]
    assert shipped == {key: pytest.approx(list(rates)) for key, rates in expected.items()}
    assert (sheet.prices, sheet.problems) == (read_list_prices(LIST_PRICES), [])


@pytest.mark.parametrize(
    ("logged", "canonical", "region"),
    [
        ("claude-opus-4-5-20251101", "claude-opus-4-5", None),
        ("claude-3-5-haiku-20241022", "claude-3-5-haiku", None),
        ("claude-opus-4-20250514", "claude-opus-4", None),
        ("claude-opus-4-5@20251101", "claude-opus-4-5", None),
        ("claude-3-5-sonnet-v2@20241022", "claude-3-5-sonnet", None),
        ("claude-opus-5[1m]", "claude-opus-5", None),
        ("claude-opus-5-6", "claude-opus-5-6", None),
        ("anthropic/claude-opus-4.6", "claude-opus-4-6", None),
        ("anthropic.claude-opus-4-6-v1", "claude-opus-4-6", "regional"),
        ("us-gov.anthropic.claude-opus-4-6-v1", "claude-opus-4-6", "government"),
        ("claude-opus-5-5-fast", "claude-opus-5-5", None),
        ("claude-3-5-sonnet-latest", "claude-3-5-sonnet", None),
        ("openai/gpt-5.5", "gpt-5.5", None),
        ("anthropic.claude-sonnet-4-5-20250929-v1:0:200k", "claude-sonnet-4-5", "regional"),
        ("azure/gpt-5.4-mini-2026-03-17", "gpt-5.4-mini", None),
        ("openai.gpt-5.4", "gpt-5.4", "regional"),
        ("databricks-gpt-5-2", "gpt-5.2", None),
        ("gpt-5-2025-08-07", "gpt-5", None),
        ("openai/gpt-5.5-fast", "gpt-5.5", None),
        ("gpt-5.5:flex", "gpt-5.5:flex", None),
        ("openai/codex-mini-latest", "codex-mini-latest", None),
        ("groq/gpt-oss-120b", "groq/gpt-oss-120b", None),
        ("global.anthropic.claude-opus-4-6-v1[1m]", "claude-opus-4-6", None),
        ("us.anthropic.claude-opus-4-6-v1:0", "claude-opus-4-6", "regional"),
        (
            "arn:aws:bedrock:x:1:inference-profile/apac.anthropic.claude-opus-4-5-20251101-v1:0",
            "claude-opus-4-5",
            "regional",
        ),
        ("claude-4.5-sonnet", "claude-sonnet-4-5", None),
        ("anthropic/claude-4-6-opus-20260205:thinking", "claude-opus-4-6", None),
        ("claude-4-sonnet-20250514", "claude-sonnet-4", None),
        ("claude-4.0-opus", "claude-opus-4", None),
        ("claude-haiku-3.5", "claude-3-5-haiku", None),
        ("claude-3.7-sonnet-thinking", "claude-3-7-sonnet", None),
        ("claude-4.5-sonnet-turbo", "claude-4-5-sonnet-turbo", None),
        ("Gemini-2.5-Flash", "gemini-2.5-flash", None),
    ],
)
def test_a_model_has_one_name_whoever_served_it(logged, canonical, region):
    assert model_named(logged) == (canonical, "-fast" in logged, region)


def test_each_rule_changes_the_cost(home):
    may, million = "2026-05-01T00:00:00Z", {"output": 1_000_000}
    fast, us = {"usage": {"speed": "fast"}}, {"usage": {"inference_geo": "us"}}
    calls = [
        (
            0.0726,
            "claude-opus-5-5",
            may,
            {"input": 1000, "write": 2000, "write_1h": 3000, "read": 73000, "output": 1000},
        ),
        (0.06, "claude-sonnet-4-5", "2026-04-30T23:59:59Z", {"read": 200_000}),
        (22.620006, "claude-sonnet-4-5", "2026-04-30T23:59:59Z", {"read": 200_000, "input": 1, **million}),
        (15.060003, "claude-sonnet-4-5", may, {"read": 200_000, "input": 1, **million}),
        (0.2, "claude-sonnet-5-5", "2026-10-07T01:59:59+02:00", {"read": 1_000_000}),
        (0.1, "claude-sonnet-5-5", "2026-10-07T00:00:00Z", {"read": 1_000_000}),
        (0.1, "claude-sonnet-5-5", None, {"read": 1_000_000}),
        (0.0625, "claude-haiku-5-5", may, {"write": 100_000, "output": 100_000}),
        (0.3125005, "claude-haiku-5-5", may, {"write": 100_000, "input": 1, "output": 100_000}),
        (40, "claude-opus-5-5", may, million | fast),
        (75, "claude-opus-4-6", "2026-02-16T23:00:00Z", million | fast),
        (150, "claude-opus-4-6", "2026-02-18T00:00:00Z", million | fast),
        (113.4, "claude-opus-4-6", "2026-02-16T23:00:00Z", {"read": 300_000} | million | fast),
        (22, "claude-opus-5-5", may, million | us),
        (25, "claude-opus-4-5", may, million | us),
        (27.5, "eu.anthropic.claude-opus-4-6-v1", may, million | us),
        (27.5, "anthropic.claude-opus-4-6-v1", may, million),
        (30, "us-gov.anthropic.claude-opus-4-6-v1", may, million),
        (40, "claude-opus-5-5-fast", may, million),
        (30, "openai/gpt-5.5-2026-04-23", may, million),
        (0.03, "claude-opus-5-5", may, {"usage": {"server_tool_use": {"web_search_requests": 3}}}),
        (None, "claude-opus-5-6", may, million | fast),
        (None, "claude-opus-5-9", may, million),
    ]
    log = Log()
    for number, (_, model, ts, counts) in enumerate(calls):
        log.respond(f"m{number}", model=model, timestamp=ts, **{"input": 0, "output": 0} | counts)
    unpriced = home.sync(log).unpriced_models
    assert home.column("select cost_usd from usage order by byte_offset") == [cost for cost, *_ in calls]
    assert [name.split()[0] for name in unpriced] == ["claude-opus-5-6", "claude-opus-5-9"]


def test_the_users_sheet_adds_and_overrides_with_no_reload_and_a_bad_row_is_named(home):
    log = Log()
    for number, model in enumerate(("Local-1", "claude-opus-5-5", "claude-opus-5-5", "claude-opus-5")):
        log.respond(f"m{number}", model=model, input=0, output=1_000_000)
        log.wait(days=1)
    home.store(log)
    rows = f"{HEADER},since\nlocal-1,0,0,0,0,0\nclaude-opus-5-5-20260101,1,1,1,1,7,2026-06-03\n"
    home.warehouse.prices.write_text(rows)
    assert home.column("select cost_usd from usage order by ts") == [0, 20, 7, 25]
    home.warehouse.prices.write_text(rows + "other,1,1,1,1,free\n")
    message = " ".join(home.run("sql", "select sum(cost_usd) from usage", code=1).err.split())
    assert "line 4 (other): output is 'free'" in message


def sheet_of(home, text):
    path = home.root / "prices.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_sheet(path)


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{HEADER},since,over_tokens\r\nm,1.5,2,3,0.1,5,2026-11-25,200000\r\n,,,,,,,\r\n",
        f"sep=;\n{HEADER.replace(',', ';')};since;over_tokens\nm;1,5;2;3;0,1;5;25.11.2026;200.000\n",
        f'Our prices\n\n{HEADER.upper()},Since,Over tokens\nM,$1.50, 2,3,.1,5,11/25/2026,"200,000"',
        f"{HEADER},since,over_tokens,note\rm,1.5,2,3,1E-1,5,2026-11-25 00:00:00,200000,Café".encode("cp1252"),
        f'{HEADER},since,over_tokens,agreed by\n# old\nm,1.5,2,3,0.1,5,25 Nov 2026,200000,"Sales,\nby phone"\n',
        f"{HEADER},since,over_tokens,note\nm,1.5,2,3,0.1,5,2026-11-25,200000,one\u2028line\n",
    ],
)
def test_a_sheet_reads_alike_however_a_spreadsheet_saved_it(home, text):
    sheet = sheet_of(home, text)
    amounts = dict(zip(RATES, (1.5, 2, 3, 0.1, 5), strict=True))
    assert (sheet.prices, sheet.problems) == ([("m", False, date(2026, 11, 25), date.max, 200_000, amounts)], [])


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (f"{HEADER}\nm,-1,1,1,1,1", "line 2 (m): input is '-1'"),
        (f"{HEADER}\nm,1,1,1,1", "line 2 (m): output is ''"),
        (f"{HEADER}\nm,1,5,1,1,1,1", "line 2 (m): it has more cells"),
        (f'{HEADER}\nm,"1,250",1,1,1,1', "decimal or a thousands comma"),
        (f"{HEADER}\nm,1,1,1,1,1\nm,2,1,1,1,1", "line 3 (m): an earlier row"),
        (f"{HEADER},since\nm,1,1,1,1,1,03/04/2026", "'03/04/2026' is ambiguous"),
        (f"{HEADER},since\nm,1,1,1,1,1,2026-02-30", "'2026-02-30' is not a date"),
        (f"{HEADER},speed\nm,1,1,1,1,1,quick", "speed is 'quick'"),
        (f"{HEADER},valid from\nm,1,1,1,1,1,2026-03-04", "unknown column 'valid_from'"),
        (f"{HEADER},mode\nm,1,1,1,1,1,fast", "unknown column 'mode'"),
        (f'{HEADER},note\nm,1,1,1,1,1,"open\nn,1,1,1,1,1,\n', "line 2: a quote is not closed"),
        ("model,input,output\nm,1,1", "no column 'cache_read'"),
        (f"{HEADER}\nm,1,1,1,1,1".encode("utf-16"), "CSV UTF-8"),
        pytest.param(b"PK" + b"x" * 200_000, "CSV UTF-8", id="workbook"),
    ],
)
def test_a_fault_in_a_sheet_is_named(home, text, problem):
    (message,) = sheet_of(home, text).problems
    assert problem in message


def test_sync_asks_for_no_price_that_is_not_published_and_names_an_override(home):
    log = Log()
    for model in ("o3", "o4-mini-2025-04-16", "gpt-5.5-pro", "codex-auto-review", "gpt-5.3-codex-spark", "local"):
        log.respond(model, model=model, input=100_000, output=0)
    home.write(log)
    home.warehouse.root.mkdir()
    rows = ["model,input,cache_write_5m,cache_write_1h,cache_read,output", "o3,1,1,1,1,1"]
    (home.warehouse.root / "prices.csv").write_text("\n".join(rows))
    said = " ".join("".join(home.run("sync")).split())
    assert "No price for local, so" in said
    assert "no published price for codex-auto-review, gpt-5.3-codex-spark, so" in said
    assert "overrides the list price of o3 (input 1, listed at 2)" in said
    assert home.column("select cost_usd from usage order by ts") == [0.1, 0.11, 3, None, None, None]

    health = "select count, needs_attention from load_health where topic = 'unpriced_calls'"
    assert home.rows(health) == [(3, True)]
    (home.warehouse.root / "prices.csv").write_text("\n".join([*rows, "local,0,0,0,0,0"]))
    assert home.rows(health) == [(2, False)]
