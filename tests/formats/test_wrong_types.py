from builders import Log, jsonl
from every_record import every_log

WRONG = [None, True, -1, 2**40 - 1, 1e300, "", "\0'", "1e300", [], [None, {}], {"type": []}]
ENVELOPE = set(Log().add("any"))
VIEWS = [
    "events",
    "messages",
    "content_blocks",
    "tool_calls",
    "usage",
    "subagents",
    "subagent_timeline",
    "sessions",
    "turns",
    "runs",
    "files",
]


def spoiled(value, is_envelope_tried=False):
    """Copies of a value, each with one wrong thing in one position."""
    if isinstance(value, dict):
        for key, item in value.items():
            if not (is_envelope_tried and key in ENVELOPE):
                yield from (value | {key: wrong} for wrong in [*WRONG, *spoiled(item)])
    elif isinstance(value, list) and value:
        yield from ([wrong] for wrong in [*WRONG, *spoiled(value[0])])


def test_a_wrong_type_in_any_position_stops_nothing(home):
    sound = Log("sound")
    sound.say("Go")
    sound.respond("sound")
    lines = len(sound.records)
    for name, records in enumerate(every_log().values()):
        wrong = [*records, *(variant for record in records for variant in spoiled(record, record is not records[0]))]
        (home.projects / f"{name}.jsonl").write_bytes(jsonl(wrong))
        lines += len(wrong)
    for number, wrong in enumerate(WRONG):
        meta = dict.fromkeys(("agentType", "toolUseId", "spawnDepth", "parentAgentId", "requestShape"), wrong)
        home.write(Log().subagent(f"meta{number}", **meta))
    home.store(sound)
    with home.database() as database:
        queries = {view: f"select count(*), max(hash(columns(*))) from {view}" for view in VIEWS}
        database.prepare(*queries.values())
        counts = {view: database.execute(query).fetchone()[0] for view, query in queries.items()}
    assert counts["events"] == lines
    assert [view for view, count in counts.items() if not count] == []
    assert home.rows("select output_tokens, cost_usd from usage where session_id = 'sound'") == [(10, 0.000204)]


def test_a_number_in_quotes_is_that_number(home):
    log = Log()
    log.respond("m1", input="12", output="340", read="many")
    log.add("result", total_cost_usd="0.25", cost_usd="0.25")
    home.store(log)
    assert home.rows("select input_tokens, output_tokens, cache_read_tokens from usage") == [(12, 340, 0)]
    assert home.rows("select cost_usd from runs") == [(0.25,)]
