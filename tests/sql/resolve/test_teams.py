from builders import Log
from every_record import BANNER, from_teammate


def recruit(lead, call, name, **details):
    lead.call(call, "Agent", prompt=f"Task {call}", name=name, subagent_type="Explore")
    receipt = {"status": "teammate_spawned", "name": name, "team_name": "crew", "teammate_id": f"{name}@crew"}
    lead.answer(call, "Spawned successfully.", toolUseResult=receipt | details)


def work(mate, call, report, **fields):
    mate.say(from_teammate("team-lead", "Start"), **fields)
    mate.call(f"{call}-first", "SendMessage", to="team-lead", message="On it")
    mate.call(f"{call}-last", "SendMessage", type="message", recipient="team-lead", content=report)
    mate.respond(f"{call}-end", "Sent.")


def hear(thread, name, *bodies):
    thread.say(BANNER + "\n".join(from_teammate(name, body) for body in bodies))


def test_teammates_are_agents_with_their_call_their_report_and_its_fate(home):
    lead = Log()
    lead.say("Go")
    recruit(lead, "t1", "scout")
    first = lead.subagent("a1", agentType="scout")
    work(first, "t1", "Three pears")
    hear(lead, "scout", "On it", "Three pears", '{"type":"idle_notification"}')
    first.say(from_teammate("team-lead", '{"type":"shutdown_request"}'))
    first.respond("bye", "Goodbye.")

    recruit(lead, "t2", "scout")
    second = lead.subagent("a2", agentType="Plan", name="scout")
    work(second, "t2", "Four plums")
    hear(lead, "scout", "On it")

    recruit(lead, "t3", "picker", agentId="a3")
    third = lead.subagent("a3")
    hear(third, "scout", "Four plums")
    third.call("t3-work")

    recruit(lead, "t4", "idler")
    hear(lead, "idler", '{"type":"idle_notification"}')
    recruit(lead, "t5", "ghost")
    hear(lead, "ghost", '{"type":"fruit","count":5}')
    home.store(lead, first, second, third)
    assert home.rows("select agent_id, tool_use_id, agent_type, report, delivery, is_logged from subagents") == [
        ("a1", "t1", "Explore", "Three pears", "delivered", True),
        ("a2", "t2", "Plan", "Four plums", "undelivered", True),
        ("a3", "t3", "Explore", None, "unfinished", True),
        ("t4", "t4", "Explore", None, "unfinished", False),
        ("t5", "t5", "Explore", '{"type":"fruit","count":5}', "delivered", False),
    ]
    assert home.column("select prompts from sessions") == [1]


def test_a_teammate_in_its_own_session_belongs_to_the_lead_that_last_spawned_its_name(home):
    leads = [Log(f"lead{day}", at=f"2026-06-0{day}T10:00:00") for day in (1, 2, 3)]
    mates = [Log(f"mate{day}", at=f"2026-06-0{day}T10:01:00") for day in (1, 2)]
    for lead in leads:
        recruit(lead, lead.session, "scout")
    for mate in mates:
        work(mate, mate.session, f"From {mate.session}", teamName="crew", agentName="scout")
    leads[0].wait(minutes=5)
    hear(leads[0], "scout", "From mate1")
    home.store(*mates)
    assert home.column("select lead_session_id from sessions") == [None, None]
    home.store(*leads)
    assert home.rows("select session_id, lead_session_id from sessions where session_id like 'mate%' order by 1") == [
        ("mate1", "lead1"),
        ("mate2", "lead2"),
    ]
    assert home.rows("select own_session_id, is_logged, report, delivery from subagents") == [
        ("mate1", True, "From mate1", "delivered"),
        ("mate2", True, "From mate2", "undelivered"),
        (None, False, None, "unfinished"),
    ]
