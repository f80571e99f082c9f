import pytest

from ccetl.jobs.sync import sync
from rollouts import Rollout, is_kept_for_subagent, usage

BY_THREAD = "select coalesce(agent_id, session_id), list_sort(list(context_tokens)) from usage group by 1 order by 1"


def load(home, *rollouts):
    for rollout in rollouts:
        rollout.write(home.root / ".codex")
    summary = sync(home.warehouse, [home.root / ".codex"])
    assert summary.errors == []
    return summary


def test_a_call_counts_once_however_its_usage_is_written(home):
    log = Rollout()
    log.ask("Go")
    log.answer("One", 1000, cached=600, written=100, output=40)
    log.ask("On")  # Repeats the total.
    log.say("Two")
    log.record("r2", usage(2000))
    log.record("r2", usage(2000))
    log.count(usage(2000))
    log.say("Three")
    log.count(usage(3000))
    log.record("r3", usage(3000))
    log.record("r4", usage(4000))
    log.add("compacted", message="So far", compaction_response_id="r4", replacement_history=log.records[:])
    log.event("token_count", info=log.info | {"last_token_usage": {"total_tokens": 77}})
    log.answer("Five", 5000)
    log.answer("Six, the same size", 5000)
    log.event("token_count", info={"total_token_usage": {"total_tokens": 9}, "last_token_usage": {"total_tokens": 9}})
    log.say("Cut off")
    load(home, log)
    columns = "request_id, input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, output_is_final"
    assert home.rows(f"select {columns} from usage order by ts") == [
        (None, 300, 600, 100, 40, True),
        ("r2", 2000, 0, 0, 10, True),
        ("r3", 3000, 0, 0, 10, True),
        ("r4", 4000, 0, 0, 10, True),
        (None, 5000, 0, 0, 10, True),
        (None, 5000, 0, 0, 10, True),
        (None, 0, 0, 0, 0, False),
    ]
    assert home.column("select request_id from usage where call_type = 'compaction'") == ["r4"]
    assert home.rows("select count(*) from compactions") == [(1,)]


def forks(turn_ids):
    parent, stranger = Rollout(), Rollout()
    for log, size in ((parent, 100), (stranger, 900)):
        log.ask("Go", turn_ids[0])
        log.call("call_0", "exec_command", cmd="ls")
        log.count(usage(size))
        log.output("call_0", "a")
        log.answer("Done", size + 1)
    fork = parent.fork()
    fork.ask("Left", turn_ids[1])
    fork.answer("Done", 200)
    grandchild = fork.fork()
    grandchild.ask("Go", turn_ids[2])
    grandchild.answer("Done", 300)
    parent.ask("Right", turn_ids[3])
    parent.answer("Done", 400)
    return {parent: [100, 101, 400], stranger: [900, 901], fork: [200], grandchild: [300]}


def test_forks_add_only_their_own_whether_turns_have_uuids_numbers_or_no_ids(home):
    sizes = forks([""] * 4) | forks("1234") | forks([None] * 4)
    load(home, *sizes)
    assert home.rows(BY_THREAD) == sorted((log.id, own) for log, own in sizes.items())
    assert home.column("select prompts from sessions order by session_id") == [2, 1, 1, 1] * 3
    assert home.rows("select count(*) from tool_calls") == [(2 * 3,)]
    assert home.rows("select count(*) from content_blocks where text = 'Done'") == [(5 * 3,)]


def subagent_told_by(sign):
    """It is told from its parent by the time in its ids, by its ordinals, or by the parent's own keys."""
    parent = Rollout(None if sign == "time" else f"parent-{sign}")
    parent.ask("Go", "" if sign == "time" else "first")
    parent.call("c1", "exec_command", cmd="ls")
    parent.record(f"r-{sign}", usage(100))
    parent.count(usage(100))
    parent.answer("Done", 101)
    agent = parent.subagent(None if sign == "time" else f"agent-{sign}")
    if sign == "keys":
        agent.replay(parent, is_kept_for_subagent)
    else:  # Only the last count is copied, so its place would be taken for the first call's.
        agent.replay(parent, lambda record: record is parent.records[-1] or record["type"] == "turn_context")
        # The time outweighs an ordinal that is wrong.
        agent.records[0]["payload"]["subagent_history_start_ordinal"] = len(agent.records) if sign == "ordinal" else 99
    agent.ask("Look", "" if sign == "time" else "second")
    agent.answer("Seen", 102)
    return {parent: [100, 101], agent: [102]}


def siblings_that_number_their_turns_alike():
    parent = Rollout()
    sizes = {parent: [100], parent.subagent(): [101], parent.subagent(): [102]}
    for log, (size,) in sizes.items():
        log.ask("Go", "1")
        log.say("Done")
        log.record(f"r{size}", usage(size))
        log.count(usage(size))
    return sizes


def a_late_record_and_a_copy_of_the_records_alone():
    parent, turn_ids = Rollout(), []
    for size in (100, 200):
        parent.ask("Go")
        parent.say("Done")
        parent.record(f"r{size}", usage(size))
        turn_ids.append(parent.turn_id)
    parent.add("token_usage_record", turn_id=turn_ids[0], response_id="late", usage=usage(300))
    fork = Rollout(forked_from_id=parent.id).replay(parent, lambda record: record["type"] == "token_usage_record")
    return {parent: [100, 200, 300], fork: []}


def a_fork_that_repeats_only_its_parents_last_count():
    parent = Rollout()
    parent.ask("Go")
    parent.answer("Done", 100)
    fork = Rollout(forked_from_id=parent.id, history_base={"thread_id": parent.id})
    fork.info = parent.info
    fork.ask("On")
    fork.answer("Done", 200)
    return {parent: [100], fork: [200]}


def usage_before_its_response():
    log = Rollout()
    log.ask("Go", None)
    log.count(usage(100))
    log.call("c1", "shell", command=["bash", "-lc", "ls"])
    log.output("c1", "a")
    log.begin(None)
    log.count(usage(200))
    log.say("Done")
    return {log: [100, 200]}


def a_copy_that_starts_in_mid_turn(**meta):
    parent = Rollout()
    parent.ask("Go")
    parent.answer("One", 100)
    parent.answer("Two", 101)
    agent = parent.subagent(**meta).replay(parent, lambda record: record["ordinal"] > 2)
    agent.ask("Look")
    agent.answer("Seen", 102)
    return {parent: [100, 101], agent: [102]}


def two_running_totals_that_repeat_themselves():
    log, infos = Rollout(), [None, None]
    log.ask("Go")
    for turn, size in enumerate((100, 900, 101, 901)):
        log.info = infos[turn % 2]
        log.answer("Done", size)
        infos[turn % 2] = log.info
        for info in filter(None, reversed(infos)):
            log.event("token_count", info=info)
    log.info = None  # A resume can start again from nothing.
    log.answer("Done", 100)
    return {log: [100, 100, 101, 900, 901]}


def turns_imported_from_another_client():
    log = Rollout()
    log.event("task_started", turn_id="external-import-turn-1")
    log.event("user_message", message="Imported")
    log.say("Imported")
    log.count(usage(0, output=0) | {"total_tokens": 40})
    log.ask("On")
    log.answer("Done", 100)
    return {log: [100]}


def test_each_thread_gets_only_its_own_calls(home):
    sizes = (
        subagent_told_by("time")
        | subagent_told_by("ordinal")
        | subagent_told_by("keys")
        | siblings_that_number_their_turns_alike()
        | a_late_record_and_a_copy_of_the_records_alone()
        | a_fork_that_repeats_only_its_parents_last_count()
        | usage_before_its_response()
        | a_copy_that_starts_in_mid_turn()
        | a_copy_that_starts_in_mid_turn(forked_from_id="its-parent")
        | two_running_totals_that_repeat_themselves()
        | turns_imported_from_another_client()
    )
    load(home, *sizes)
    assert home.rows(BY_THREAD) == sorted((log.id, own) for log, own in sizes.items() if own)
    assert home.rows("from content_blocks where text = 'Imported'") == []


def test_settings_picked_during_a_turn_wait_for_the_next(home):
    def pick(model, tier):
        log.event("thread_settings_applied", thread_settings={"model": model, "service_tier": tier})

    log = Rollout()
    log.ask("Go")
    pick("gpt-5.5", "priority")
    log.answer("Done", 100)
    log.ask("On", model="gpt-5.5")
    log.answer("Done", 200)
    log.begin(model="gpt-5.5")
    pick("gpt-5.2", "flex")
    log.event("user_message", message="Last")
    log.answer("Done", 300)
    load(home, log)
    assert home.rows("select canonical_model, is_fast from usage order by ts") == [
        ("gpt-5.4", False),
        ("gpt-5.5", True),
        ("gpt-5.2:flex", False),
    ]


def test_a_subagent_that_names_only_its_parent_is_in_the_roots_session(home):
    logs = [Rollout()]
    for depth in (1, 2, 3):
        logs.append(logs[-1].subagent(depth=depth))
    for size, log in enumerate(logs, 1):
        log.ask("Go")
        log.answer("Done", size)
    load(home, *logs)
    root, *agents = (log.id for log in logs)
    assert home.rows("select session_id, agent_id, context_tokens from usage order by 3") == [
        (root, agent, size) for size, agent in enumerate([None, *agents], 1)
    ]
    assert home.column("select parent_agent_id from subagents order by depth") == [None, *agents[:2]]
    home.run("forget", "--session", root, "--yes")
    home.run("sync", home.root / ".codex")
    assert home.rows("from files") == []


def test_the_price_follows_the_model_date_size_and_tier(home):
    cases = [
        ("gpt-5.4", "2026-06-01", None, 272_000, 0.172 * 2.5 + 0.1 * 0.25 + 0.01 * 15),
        ("gpt-5.4", "2026-06-02", None, 272_001, 0.172001 * 5 + 0.1 * 0.5 + 0.01 * 22.5),
        ("gpt-5.5", "2026-06-03", "priority", 200_000, 0.1 * 12.5 + 0.1 * 1.25 + 0.01 * 75),
        ("gpt-5.5", "2026-06-04", "flex", 200_000, 0.1 * 2.5 + 0.1 * 0.25 + 0.01 * 15),
        ("gpt-5.6-sol", "2026-08-20", "default", 200_000, 0.1 * 5 + 0.1 * 0.5 + 0.01 * 30),
        ("gpt-5.6-sol", "2026-08-21", None, 200_000, 0.1 * 4 + 0.1 * 0.4 + 0.01 * 20),
        ("gpt-5.6-sol", "2026-12-01", None, 200_000, 0.1 * 5 + 0.1 * 0.5 + 0.01 * 30),
        ("gpt-unheard-of", "2026-12-02", None, 200_000, None),
        ("gpt-5.5", "2026-12-03", "unheard-of", 200_000, None),
    ]
    logs = [Rollout(day=day) for _, day, *_ in cases]
    for log, (model, _, tier, size, _) in zip(logs, cases, strict=True):
        log.event("thread_settings_applied", thread_settings={"service_tier": "priority"})
        log.event("thread_settings_applied", thread_settings={"model": model, "service_tier": tier})
        log.ask("Go", model=model)
        log.answer("Done", size, cached=100_000, output=10_000)
    summary = load(home, *logs)
    assert home.column("select cost_usd from usage order by ts") == pytest.approx([case[-1] for case in cases])
    assert "gpt-unheard-of" in summary.unpriced_models
