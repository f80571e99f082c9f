import json
import re
from pathlib import Path

from sample_logs import write_sample

from builders import Log, jsonl, notification
from ccetl.export.columns import allowed_columns
from ccetl.export.job import TABLES
from ccetl.query.library import shipped_views
from exports import files_holding, read, rows, session

MARKER = "zqmarkerqz"
IDENTIFIERS = re.compile(r".*(id|Id|ID|_ref|Uuid|[tT]ype)|model|version|gitBranch|timestamp|role|hookEvent")
# The parser goes by these, so they are marked in `rarer_records` only.
SIGNALS = {"status", "stop_reason", "requestShape", "kind", "operation"}
PUBLIC_VIEWS = {name: view for name, view in shipped_views().items() if view.is_public}


def marked(value, key=""):
    if isinstance(value, dict):
        is_tool = value.get("type") == "tool_use"
        return {name: item if is_tool and name == "name" else marked(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [marked(item, key) for item in value]
    if not isinstance(value, str) or key in SIGNALS or IDENTIFIERS.fullmatch(key):
        return value
    return f"/{MARKER}{value}" if key == "cwd" else f"{value} {MARKER}"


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
    log.add("custom-title", customTitle="A title")
    log.add("result", subtype="success", result="All done.", total_cost_usd=0.5)
    return log


def test_no_text_of_the_logs_reaches_any_view_of_a_plain_export(home):
    write_sample(home.projects.parent, sessions=4)
    home.write(rarer_records())
    for path in home.projects.rglob("*.json*"):
        path.write_bytes(jsonl(marked(json.loads(line)) for line in path.read_bytes().splitlines()))
    (home.projects / "-work-orchard").rename(home.projects / f"-{MARKER}-work-orchard")
    home.run("sync", "--source", f"{MARKER}-host")
    out = home.root / "out"

    home.run("export", out, "--with-text", "--label", "ada", *(f"--view={name}" for name in PUBLIC_VIEWS))
    assert [name for name in PUBLIC_VIEWS if not read(out, name).num_rows] == [], "An empty view proves nothing."
    assert {name.partition("/")[0] for name in files_holding(out, MARKER)} >= {*TABLES, "hook_runs", "bash_programs"}

    home.run("export", out)
    assert {path.name for path in out.iterdir() if path.is_dir()} == set(PUBLIC_VIEWS)
    assert files_holding(out, MARKER) == []
    assert ("other",) in rows(out, "usage", "stop_reason")


def test_the_allowed_columns_exist_and_are_the_ones_in_the_docs():
    allowed = allowed_columns()
    assert {view: set(names) - set(PUBLIC_VIEWS[view].columns) for view, names in allowed.items()} == {
        view: set() for view in allowed
    }
    page = (Path(__file__).parents[2] / "docs/export.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `(\w+)` \| ([\w, ]*) \|$", page.partition("## Every column")[2], re.MULTILINE)
    assert {view: names.split(", ") for view, names in listed} == allowed


def test_a_column_is_left_out_and_named_until_it_is_listed(home):
    home.sync(session("s1"))
    home.warehouse.own_views.mkdir()
    (home.warehouse.own_views / "mine.sql").write_text("select ts, text as model, length(text) as chars from messages")
    out = home.root / "out"

    assert "  mine: ts, model, chars\n" in home.run("export", out, "--view", "mine").out
    (home.warehouse.own_views / "export.toml").write_text('mine = ["ts", "chars"]\nmessages = ["text"]')
    assert "  mine: model\n" in home.run("export", out).out

    assert rows(out, "mine", "month", "chars") == [("2026-06", 15), ("2026-06", 15)]
    assert files_holding(out, "secret") == []


def test_a_project_is_its_folders_name_and_an_id(home):
    paths = ["/home/ada/shop", "/srv/shop/", "C:\\Users\\ada\\shop"]
    logs = [session(f"s{number}") for number in range(3)]
    for log, path in zip(logs, paths, strict=True):
        for record in log.records:
            record["cwd"] = path
    home.sync(*logs)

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
