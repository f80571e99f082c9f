from builders import Log, jsonl, thinking_block, token_counts, tool_block
from examples import Examples

TOTALS = "select count(*), sum(input_tokens), sum(output_tokens) from usage"

examples = Examples()


@examples.add
def streamed(log):
    log.respond("streamed-1", thinking_block("Hm."), output=3, stop=None)
    log.respond("streamed-1", tool_block("a1"), output=250, stop="tool_use")
    log.answer("a1")
    log.respond("streamed-1", tool_block("a2"), input=0, output=0, requestId="another")


def test_a_response_over_several_lines_is_one_call_with_its_largest_counts(streamed):
    assert streamed.rows("select byte_offset, request_id, input_tokens, output_tokens, output_is_final from usage") == [
        (0, "req-streamed-1", 1, 250, True)
    ]


@examples.add
def gateway(log):
    for number, size in enumerate((300, 700)):
        log.say(f"Question {number}")
        log.respond("fixed", thinking_block(f"Thought {number}"), input=0, output=0, requestId=None)
        log.respond("fixed", f"Answer {number}", input=size, output=20, requestId=None)
    log.say("Question 2")
    log.respond("fixed", "Answer 2", input=0, output=0, requestId=None)
    fork = log.resumed_as("gateway-fork")
    for record in fork.records[1:3]:
        record["message"]["usage"] = token_counts(0, 0)
    return [fork]


def test_one_gateway_id_is_split_by_prompt_counts_and_zero_lines_join_their_call(gateway):
    assert gateway.rows(TOTALS) == [(3, 1000, 40)]
    responses = "select text from messages where kind = 'response' order by ts"
    assert gateway.column(responses) == ["Answer 0", "Answer 1", "Answer 2"]
    assert gateway.column("select block_index from content_blocks where role = 'assistant' order by ts") == [
        0,
        1,
        0,
        1,
        0,
    ]


@examples.add
def referenced(log):
    for ref in ("r1", "r1", "r2", None):
        log.respond("shared", input=50, requestId=None, requestRef=ref)


def test_one_gateway_id_is_split_by_request_ref_and_a_missing_ref_splits_nothing(referenced):
    assert referenced.rows(TOTALS) == [(2, 100, 20)]


@examples.add
def synthetic(log):
    log.respond("synthetic-1", "No response requested.", model="<synthetic>")


def test_a_synthetic_message_has_no_usage(synthetic):
    assert synthetic.rows("select kind, (select count(*) from usage) from messages") == [("synthetic", 0)]


@examples.add
def iterated(log):
    def step(kind, output, **more):
        return token_counts(output=output, type=kind, **more)

    advised = [step("compaction", 7), step("message", 4), step("advisor_message", 9, model="claude-fable-5")]
    for text in ("One", "Two"):
        log.respond("iterated-1", text, usage={"iterations": [*advised, step("message", 6)], "speed": "fast"})
    log.respond(
        "iterated-2", usage={"iterations": [step("message", 2, model="claude-fable-5"), step("fallback_message", 10)]}
    )


def test_advisor_compaction_and_declined_iterations_are_calls_of_their_own(iterated):
    assert iterated.rows(
        "select message_id, call_type, model, is_fast, output_tokens from usage order by 1, call_index"
    ) == [
        ("iterated-1", "response", "claude-opus-5-5", True, 10),
        ("iterated-1", "compaction", "claude-opus-5-5", True, 7),
        ("iterated-1", "advisor", "claude-fable-5", False, 9),
        ("iterated-2", "response", "claude-opus-5-5", False, 10),
        ("iterated-2", "declined", "claude-fable-5", False, 2),
    ]
    assert iterated.column("select count(*) from messages") == [2]


def test_recorded_side_calls_take_the_model_of_their_own_chain(home):
    main = Log()
    main.say("/compact")
    calls = main.subagent("model-calls")
    sent = [calls.attach("model_call", source="compact", sent={"model": model}) for model in ("claude-opus-5", "other")]
    for number, request in enumerate(sent):
        came = {"requestId": f"r{number}", "stop_reason": "end_turn", "usage": token_counts(output=30)}
        asked = calls.say("Summarise.", isMeta=True, parentUuid=request["uuid"])
        calls.attach("model_call", source="compact", came=came)["parentUuid"] = asked["uuid"]
    path = home.write(main).with_suffix("") / "subagents/model-calls/calls.jsonl.record"
    path.parent.mkdir(parents=True)
    path.write_bytes(jsonl(calls.records))
    home.store()
    assert home.rows("select request_id, message_id, agent_id, call_type, model from usage order by 1") == [
        ("r0", None, None, "compaction", "claude-opus-5"),
        ("r1", None, None, "compaction", "other"),
    ]
    assert home.column("select count(*) from subagents") == [0]


@examples.add
def written(log):
    log.respond("no-total", write=30, write_1h=70, usage={"cache_creation_input_tokens": 0})
    log.respond("no-split", write=100, usage={"cache_creation": None})
    log.respond("short-split", write=5, write_1h=20, read=8, usage={"cache_creation_input_tokens": 100})


def test_cache_writes_add_up_whichever_of_total_and_split_is_short(written):
    columns = "cache_write_tokens, cache_write_5m_tokens, cache_write_1h_tokens, context_tokens"
    assert written.rows(f"select {columns} from usage order by ts") == [
        (100, 30, 70, 101),
        (100, 100, 0, 101),
        (100, 80, 20, 109),
    ]


@examples.add
def cut_short(log):
    log.respond("whole")
    log.respond("no-stop-reason", stop=None)
    log.respond("cut")
    log.say("Your response above was cut off mid-stream. Resume.", isMeta=True)
    log.call("g1")
    log.answer("g1")
    log.respond("e1", "API Error", model="<synthetic>", isApiErrorMessage=True, streamCutCause="stale_connection")
    log.respond("aborted", isAbortedMidStream=True)
    log.respond("whole-before-an-error")
    log.say("Next")
    log.respond("e2", "API Error", model="<synthetic>", isApiErrorMessage=True, streamCutCause="stale_connection")


def test_output_is_a_lower_bound_without_a_stop_reason_or_after_a_cut(cut_short):
    final = "select message_id from usage where output_is_final order by ts"
    assert cut_short.column(final) == ["whole", "whole-before-an-error"]


@examples.add
def echoed(log):
    log.call("h1", "Agent", prompt="Look")
    log.add(
        "progress",
        data={
            "type": "agent_progress",
            "agentId": "a1",
            "normalizedMessages": [Log(log.session, cwd=log.cwd).call("echo")],
        },
    )
    log.add("api-request-blob", message=Log(log.session, cwd=log.cwd).call("repeated")["message"])
    log.answer("h1", toolUseResult={"usage": token_counts(500, 500), "totalTokens": 1000})
    log.add("cost-state", totalCostUSD=3.5, modelUsage={"claude-opus-5": {"outputTokens": 900}})


def test_echoes_and_the_clients_own_totals_add_nothing(echoed):
    assert echoed.rows(TOTALS) == [(1, 1, 10)]
    assert echoed.column("select tool_use_id from tool_calls") == ["h1"]


@examples.add
def miscounted(log):
    for number, count in enumerate([None, "twelve", "-12", -4, True, [1], 1e300]):
        log.respond(f"miscounted-{number}", usage={"input_tokens": count})


def test_a_count_that_is_no_count_is_zero_and_flagged(miscounted):
    flags = "select input_tokens, output_tokens, has_impossible_count, output_is_final from usage order by ts"
    assert miscounted.rows(flags) == [(0, 10, False, True), *[(0, 10, True, False)] * 6]
