import json
import random
import re
from hashlib import sha256
from itertools import count

from builders import Log, jsonl, notification
from ccetl.model.query.library import shipped_views
from every_record import every_log
from exports import content_of, files_holding, read, rows, session, stamps
from rollouts import Rollout, usage
from sample_logs import write_sample

MARKER = "zqmarkerqz"
# The parsers go by these fields, so each is marked alone, in a copy of its record. A tool's name is `tool`.
STEERING = re.compile(
    r".*(id|Id|ID|_ref|Uuid|[tT]ype|[vV]ersion|[bB]ranch|role)|model|timestamp|hookEvent|tool|namespace|arguments"
    r"|prRepository|repository_url|status|stop_reason|requestShape|kind|operation|source|trigger|effort|phase"
)
# What the manual says leaves the machine: ids, types, models, versions, branches, repositories, tools and hook events.
MAY_LEAVE = {"id", "uuid", "parentUuid", "sessionId", "agentId", "requestId", "response_id", "tool_use_id", "call_id"}
MAY_LEAVE |= {
    "type",
    "subtype",
    "model",
    "version",
    "gitBranch",
    "branch",
    "tool",
    "hookEvent",
    "prRepository",
    "repository_url",
}
MAY_LEAVE |= {"subagent_type", "limit_id"}
PUBLIC_VIEWS = {name: view for name, view in shipped_views().items() if view.is_public}


def strings_in(value, path=()):
    """Each string of a record: its path, the name of its field, and what holds it."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        is_tool = key == "name" and value.get("type", "").endswith(("tool_use", "_call"))
        step = "tool" if is_tool else key if isinstance(key, str) else path[-1]
        if isinstance(item, dict | list):
            yield from strings_in(item, (*path, step))
        elif isinstance(item, str):
            yield (*path, step), value, key


def marked(records, seen, numbers):
    """Every field is marked: in place, or else once for each kind of record in a copy with ids of its own."""
    copies = []
    for record in records:
        kind = [holder[key] for path, holder, key in strings_in(record) if path[-1] in ("type", "subtype")]
        for place, (path, holder, key) in enumerate(strings_in(record)):
            if not STEERING.fullmatch(path[-1]):
                holder[key] = f"/{MARKER}{holder[key]}" if key == "cwd" else f"{holder[key]} {MARKER}"
            elif (*kind, path) not in seen:
                seen.add((*kind, path))
                copies.append((record, place))
    for original, place in copies:
        copy, number = json.loads(json.dumps(original)), next(numbers)
        for other, (path, holder, key) in enumerate(list(strings_in(copy))):
            if other == place:
                holder[key] = f"zqfield_{path[-1]}_qz"
            elif path[-1] in ("uuid", "id", "requestId", "call_id", "response_id"):
                holder[key] += f"-{number}"
        records.append(copy)
    return [record | {MARKER: MARKER} for record in records]


def codex_records():
    main = Rollout(git={"branch": "main", "repository_url": "https://git.example/acme/orchard.git"}, originator="tui")
    main.inject("<environment_context>Bash</environment_context>")
    main.ask("Prune the trees")
    main.item("reasoning", summary=[{"type": "summary_text", "text": "Hm."}], encrypted_content="abc")
    main.call("c1", "exec_command", cmd=f"make {MARKER}")
    main.output("c1", "Process exited with code 1")
    main.call("c2", "find", "mcp__notes", query=MARKER)
    main.item("custom_tool_call", call_id="c3", name="apply_patch", input=f"*** Add File: {MARKER}.py\n+x")
    main.item("custom_tool_call_output", call_id="c3", output="Success.")
    main.item("web_search_call", status="completed", action={"type": "search", "query": "pears"})
    main.record("r1", usage(100))
    limits = {"limit_id": "codex", "primary": {"used_percent": 5, "window_minutes": 300, "resets_at": 1780000000}}
    main.count(usage(100), rate_limits=limits | {"plan_type": "plus"})
    main.event("error", message="Overloaded")
    main.add("compacted", message="So far: trees.")
    main.event("task_complete", turn_id=main.turn_id, last_agent_message="Done.")
    agent = main.subagent(agent_nickname="mole")
    agent.ask("Dig")
    agent.answer("Dug", 50)
    return main, agent


def rarer_records():
    log = Log("rare")
    log.say(f"<command-name>/{MARKER}</command-name><command-args>{MARKER}</command-args>")
    log.say("Go.", **{MARKER: 1})
    for number in range(3):
        log.call(f"t{number}", command=MARKER)
        log.answer(f"t{number}", MARKER, is_error=True)
    log.call("spawn", "Agent", prompt="Dig.", description="Digging", name="mole", run_in_background=True)
    log.answer("spawn", "Async agent launched", toolUseResult={"status": "async_launched", "agentId": "a1"})
    log.say(notification("a1", status=MARKER, tool_use_id="spawn"))
    log.respond("odd", stop=MARKER, diagnostics={"cache_miss_reason": {"type": "tools_changed", "why": MARKER}})
    log.attach("hook_success", hookEvent="Stop", hookName="Stop", command="chime", toolUseID="b1")
    log.add("system", subtype="compact_boundary", compactMetadata={"trigger": "auto", "preTokens": 5})
    log.add("system", subtype="api_error", error={"status": 529, "message": "Overloaded"})
    log.add("pr-link", prNumber=7, prUrl="https://example.com/pull/7", prRepository="acme/orchard")
    log.call("git", command="git commit")
    done = {"commit": {"sha": "abc", "kind": "committed"}, "pr": {"number": 7, "url": "https://example.com/pull/7"}}
    log.answer("git", toolUseResult={"gitOperation": done | {"push": {"branch": "main"}}})
    log.add("custom-title", customTitle="A title")
    log.add("result", subtype="success", result="All done.", total_cost_usd=0.5)
    return log


def test_no_text_of_the_logs_reaches_any_view_of_a_plain_export(home):
    write_sample(home.projects.parent, sessions=4)
    home.write(rarer_records())
    for rollout in codex_records():
        rollout.write(home.root / ".codex")
    seen, numbers = set(), count()
    for path in sorted(home.root.glob(".c*/**/*.json*")):
        records = marked([json.loads(line) for line in path.read_bytes().splitlines()], seen, numbers)
        path.write_bytes(jsonl(records if path.suffix == ".jsonl" else records[:1]))
    (home.projects / "-work-orchard").rename(home.projects / f"-{MARKER}-work-orchard")
    home.run("sync", home.projects, home.root / ".codex", "--source", f"{MARKER}-host")
    out = home.root / "out"

    home.run("export", out, "--with-text", "--label", "ada", *(f"--view={name}" for name in PUBLIC_VIEWS))
    assert [name for name in PUBLIC_VIEWS if not read(out, name).num_rows] == [], "An empty view proves nothing."
    assert {name.partition("/")[0] for name in files_holding(out, MARKER)} >= {"hook_runs", "bash_programs", "messages"}
    assert {client for (client,) in rows(out, "tool_calls", "client")} == {"claude-code", "codex"}

    home.run("export", out)
    assert {path.name for path in out.iterdir() if path.is_dir()} == set(PUBLIC_VIEWS)
    contents = {name: content_of(out / name) for name in stamps(out)}
    assert [name for name, content in contents.items() if MARKER in name + content] == []
    assert set(re.findall(r"zqfield_(\w+?)_qz", " ".join(contents.values()))) - MAY_LEAVE == set()
    assert "zqfield_model_qz" in " ".join(contents.values())
    assert ("other",) in rows(out, "usage", "stop_reason")

    dictionary = (out / "_data_dictionary.md").read_text(encoding="utf-8")
    for name, key in re.findall(r"^## (\w+)$.*?^Grain: (.*?)\.$", dictionary, re.MULTILINE | re.DOTALL):
        if key != "one row":
            keys = rows(out, name, *key.split(", "))
            assert len(set(keys)) == len(keys), f"{name} is exported without its grain."
    assert len(set(rows(out, "cost_by_pull_request", "pull_request_id")) - {(None,)}) > 0
    assert set(rows(out, "usage", "pull_request_id")) == set(rows(out, "cost_by_pull_request", "pull_request_id"))


def plants(chance):
    """Paths of all three systems, and addresses. A folder's own name may leave, so it is never the marker."""
    name, other = f"{MARKER}{chance.randrange(100)}", chance.choice(["app", "r.git", "my notes"])
    return [
        *(f"/home/{name}", f"/Users/{name}/", f"C:\\Users\\{name}", f"/mnt/c/users/{name}", f"/tmp/-Users-{name}-app"),
        *(f"/home/{name}/{other}", f"~/{name}/{other}", f"../{name}/{other}", f"/Volumes/{name}/{other}"),
        *(f"C:\\{name}\\{other}", f"d:/{name}/{other}", f"\\\\{name}\\share\\{other}", f"work\\{name}\\{other}"),
        *(f"file:///home/{name}/a/{other}", f"nas:/home/{name}/{other}", f"ssh://nas/home/{name}/{other}"),
        *(f"https://{name}.example/o/r?token={name}", f"https://ada:x/{name}@host.example/o/r", f"{name}@mail.example"),
        *(f"arn:aws:bedrock:us-east-1:{name}:inference-profile/x", f"cat {name} | sh && /bin/{other}"),
    ]


def planted(records, seen, chance):
    """A copy of a record for each of its strings, once for each kind of record. Ids and names get several."""
    for record in records:
        kind = [holder[key] for path, holder, key in strings_in(record) if path[-1] in ("type", "subtype")]
        for place, (path, _, _) in enumerate(strings_in(record)):
            # The client makes one word of any name for an MCP server, and those names leave.
            count = (
                0
                if (*kind, path) in seen or path[-1] == "attributionMcpServer"
                else 3
                if STEERING.fullmatch(path[-1])
                else 1
            )
            seen.add((*kind, path))
            for plant in chance.sample(plants(chance), count):
                copy, ending = json.loads(json.dumps(record)), f"-{chance.getrandbits(40)}"
                for other, (field, holder, key) in enumerate(list(strings_in(copy))):
                    if other == place:
                        holder[key] = plant
                    elif field[-1] in ("uuid", "id", "requestId", "call_id", "response_id"):
                        holder[key] += ending
                yield copy


def test_no_path_or_address_in_any_string_reaches_an_export_or_a_page(home):
    chance, seen = random.Random(21), set()
    files = every_log() | {log.relative_path: log.records for log in (rarer_records(), *codex_records())}
    for name, records in files.items():
        (home.projects / name).parent.mkdir(parents=True, exist_ok=True)
        (home.projects / name).write_bytes(jsonl([*records, *planted(records, seen, chance)]))
    # Some strings count only at a session's start, and a page shows only what is commonest.
    for number, plant in enumerate(everywhere := plants(chance)):
        log, rollout = Log(f"s{number}"), Rollout(cwd=plant, git={"repository_url": plant, "branch": plant})
        log.cwd, log.branch, log.version = plant, plant, plant
        log.say(plant)
        log.respond(f"m{number}", model=plant)
        log.call(f"t{number}", plant)
        log.call(f"a{number}", "Agent", prompt=plant, subagent_type=plant)
        log.add("pr-link", prNumber=1, prUrl=plant, prRepository=plant)
        (home.projects / f"s{number}.jsonl").write_bytes(jsonl(log.records))
        rollout.ask(plant, model=plant)
        rollout.answer(plant, 100)
        rollout.write(home.projects)
    home.store()
    assert len(seen) > 500
    assert home.rows(f"select count(distinct model) from usage where model like '%{MARKER}%'") >= [(len(everywhere),)]

    home.run("export", "out", "--label", "ada")
    home.run("dashboard", "out/page.html")
    contents = {name: content_of(home.root / "out" / name) for name in stamps(home.root / "out")}
    leaks = {
        name: set(re.findall(f".{{0,30}}{MARKER}.{{0,20}}", text)) for name, text in contents.items() if MARKER in text
    }
    assert leaks == {}
    guesses = {sha256(plant.encode()).hexdigest()[:16] for plant in everywhere}
    places = rows(home.root / "out", "sessions", "project_id", "repository_id")
    assert guesses.isdisjoint(its_id for place in places for its_id in place)


def test_a_team_counts_a_change_once_though_each_machine_has_its_own_id_for_the_path(home, monkeypatch):
    log = session("s1")
    log.call("t1", "Write", file_path="/work/orchard/a.py")
    log.answer("t1", toolUseResult={"type": "create", "filePath": "/work/orchard/a.py", "content": "a\n"})
    home.store(log)
    home.run("export", "team/a", "--label", "a")
    home.warehouse.remember(key="that of another machine")
    home.run("export", "team/b", "--label", "b")
    assert rows(home.root / "team/a", "file_changes", "path_id") != rows(
        home.root / "team/b", "file_changes", "path_id"
    )
    assert (
        home.run("sql", "select count(*) as n from file_changes", "--from", "team", "--format", "csv").out == "n\n1\n"
    )


def test_a_header_exports_only_columns_that_its_view_has():
    listed = {name: view.named_in("exports") + view.named_in("exports hashed") for name, view in PUBLIC_VIEWS.items()}
    assert {name: unknown for name in listed if (unknown := set(listed[name]) - set(PUBLIC_VIEWS[name].columns))} == {}


def test_a_column_is_left_out_and_named_until_it_is_listed(home, monkeypatch):
    home.store(session("s1"))
    home.warehouse.own_views.mkdir()
    (home.warehouse.own_views / "mine.sql").write_text("select ts, text as model, length(text) as chars from messages")
    out = home.root / "out"

    assert "  mine: ts, model, chars\n" in home.run("export", out, "--view", "mine").out
    (home.warehouse.own_views / "export.toml").write_text('mine = ["ts", "chars"]\nmessages = ["text"]')
    assert "  mine: model\n" in home.run("export", out).out

    assert rows(out, "mine", "month", "chars") == [("2026-06", 15), ("2026-06", 15)]
    assert files_holding(out, "secret") == []


def test_a_project_is_its_folders_name_and_an_id(home, monkeypatch):
    paths = ["/home/ada/shop", "/srv/shop/", "C:\\Users\\ada\\shop"]
    logs = [session(f"s{number}") for number in range(3)]
    for log, path in zip(logs, paths, strict=True):
        for record in log.records:
            record["cwd"] = path
    home.store(*logs)

    home.run("export", "plain")
    home.run("export", "full", "--with-text")

    found = rows(home.root / "plain", "usage", "project", "project_id")
    assert [project for project, _ in found] == ["shop"] * 3
    assert len(set(found)) == 3
    assert rows(home.root / "full", "usage", "project", "project_id") == found
    assert rows(home.root / "full", "usage", "project_path") == [(path,) for path in paths]


def test_filters_give_away_no_path_or_host_and_still_apply_at_night(home):
    home.write(session("s1", cwd="/home/hidden/shop"))
    home.run("sync", "--source", "hidden-laptop")
    out = home.root / "out"
    home.run("export", out, "--project", "/home/hidden/shop/", "--source", "hidden-laptop", "--label", "ada")
    home.write(session("s2", cwd="/home/hidden/shop"))
    home.write(session("s3", cwd="/srv/shop"))

    home.run("sync", "--source", "hidden-laptop", "--export", out)

    assert rows(out, "usage", "source", "message_id") == [("ada", "m-s1"), ("ada", "m-s2")]
    assert files_holding(out, "hidden") == []
    refusal = home.run("export", out, code=1).err
    assert "--project /home/hidden/shop --source hidden-laptop, and this export has no filters" in refusal


def test_a_model_in_three_parts_leaves_only_under_a_routers_name(home, monkeypatch):
    log = Log()
    log.respond("m1", model="home/ada/tuned.gguf")
    log.respond("m2", model="openrouter/qwen/qwen3")
    home.store(log)
    home.run("export", "out")
    routed, path = sorted(model for (model,) in rows(home.root / "out", "usage", "model"))
    assert (routed, path[:6]) == ("openrouter/qwen/qwen3", "other-")
