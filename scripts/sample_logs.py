"""A month of invented work, as Claude Code would have logged it. The same seed gives the same bytes."""

import json
import os
import uuid
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from builders import Log, jsonl, notification, text_block, thinking_block, tool_block

FIRST_SESSION = "5a3b1e00"
FIRST_DAY, DAYS = datetime.fromisoformat("2026-06-01"), 28
VERSIONS = ("2.1.200", "2.1.207", "2.1.214", "2.1.221")  # One a week.
OPUS, SONNET, HAIKU = "claude-opus-5-5", "claude-sonnet-5", "claude-haiku-4-5-20251001"
SYSTEM_TOKENS, RESERVED_TOKENS = 14_000, 35_000

# Each of these maps a choice to its weight.
PROJECTS = {"/work/orchard": 8, "/work/cider-press": 5, "/work/beehive": 3, "/work/weather": 2, "/work/notes": 1}
HOURS = {8: 1, 9: 4, 10: 5, 11: 4, 12: 1, 13: 3, 14: 5, 15: 4, 16: 3, 17: 1, 20: 1, 21: 1}
PAUSES_IN_MINUTES = {1: 8, 3: 6, 12: 3, 75: 2}
DELIVERIES = {"foreground": 9, "delivered": 6, "undelivered": 1, "unfinished": 1}

TOPICS = ("harvest report", "frost alert", "pruning schedule", "crate labels", "rainfall import", "login timeout")
PROMPTS = (
    "Why does the {} fail on Mondays?",
    "Add a test for the {}, then make it pass.",
    "The {} is slow. Find out where the time goes.",
    "Write a migration for the {} and update the docs.",
    "Review the {} before I open a pull request.",
)
COMMANDS = ("pytest -q", "git status && git diff --stat", "make lint", "rg -n TODO src | head", "npm run build")
OLD_LINE, NEW_LINE = "    return len(rows)", "    return len(set(rows))"
SOURCE = f"def count(rows):\n{OLD_LINE}\n"
EDITED = {"originalFile": SOURCE, "oldString": OLD_LINE, "newString": NEW_LINE}
EDITED |= {"structuredPatch": [{"lines": [f"-{OLD_LINE}", f"+{NEW_LINE}"]}]}
# A tool's weight, its chance of failing, and what it then says.
TOOLS = {
    "Bash": (30, 0.11, "Exit code 1\nFAILED tests/test_rows.py::test_spacing"),
    "Read": (27, 0.03, "File does not exist."),
    "Edit": (17, 0.07, "<tool_use_error>String to replace not found in file.</tool_use_error>"),
    "Grep": (10, 0.01, "Path does not exist: lib"),
    "Write": (4, 0.05, "<tool_use_error>File has not been read yet.</tool_use_error>"),
    "Glob": (4, 0, ""),
    "WebFetch": (2, 0.2, "Request failed with status code 404"),
    "mcp__tracker__get_ticket": (3, 0.15, "MCP error -32001: Request timed out"),
    "mcp__postgres__query": (2, 0.1, 'relation "trees" does not exist'),
    "Skill": (1, 0, ""),
}


def sample_environment(folder: Path) -> dict[str, str]:
    """Writes the sample into a home in `folder`. A ccetl with these variables sees nothing outside that folder."""
    home = folder / "home"
    write_sample(home / ".claude")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "CCETL_"))}
    places = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), home)
    places |= {"CLAUDE_CONFIG_DIR": home / ".claude", "CODEX_HOME": home / ".codex"}
    places |= {"CCETL_WAREHOUSE": folder / "warehouse"}
    return inherited | {name: str(place) for name, place in places.items()} | {"TZ": "UTC"}


def write_sample(claude_folder: Path, *, sessions: int = 40, seed: int = 0) -> None:
    """The first session, in /work/orchard, has a subagent of each delivery. The last is a fork."""
    previous = None
    for number in range(sessions):
        random = Random(f"{seed} {number}")
        session_id = str(uuid.UUID(int=random.getrandbits(128), version=4))
        if number == 0:
            main = _showcase(random, FIRST_SESSION + session_id[len(FIRST_SESSION) :])
        elif number == sessions - 3:
            main = _marathon(random, session_id, day=number * DAYS // sessions)
        elif number == sessions - 1:
            main = previous.fork(session_id)
        else:
            main = _ordinary(random, session_id, day=number * DAYS // sessions)
        for log in main.logs:
            path = claude_folder / "projects" / log.relative_path
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(jsonl(log.records))
            if log.meta:
                path.with_suffix(".meta.json").write_text(json.dumps(log.meta))
        previous = main


def _showcase(random, session_id):
    main = Thread(random, Log(session_id, at=f"{FIRST_DAY:%F}T09:12:00", version=VERSIONS[0]), OPUS)
    main.log.branch = "harvest-report"
    main.log.say("<command-name>/init</command-name>")
    for delivery in DELIVERIES:
        main.turn(TOPICS[0], steps=9, delivery=delivery)
    main.log.say("Have a lead split the remaining checks between helpers.")
    lead = main.delegate("delivered")
    lead.delegate("delivered", told=main)
    lead.respond(text_block("My helper is still at work."))
    main.compact("manual")
    main.turn(TOPICS[0], steps=6)
    main.close(TOPICS[0], pull_request=17)
    return main


def _ordinary(random, session_id, day):
    if day % 7 > 4 and random.random() < 0.75:
        day -= random.randint(2, 4)  # Few work at weekends.
    start = FIRST_DAY + timedelta(days=day, hours=_pick(random, HOURS), minutes=random.randrange(60))
    log = Log(session_id, cwd=_pick(random, PROJECTS), at=start.isoformat(), version=VERSIONS[day // 7])
    topic = random.choice(TOPICS)
    log.branch = random.choice(("main", topic.replace(" ", "-")))
    main = Thread(random, log, _pick(random, {OPUS: 3, SONNET: 2}))
    for _ in range(random.choice((1, 2, 3, 4, 6, 12))):
        if random.random() < 0.05:
            main.model, main.cached = SONNET if main.model == OPUS else OPUS, 0
            log.say("<command-name>/model</command-name>")
        main.turn(topic, random.randint(1, 11), _pick(random, DELIVERIES) if random.random() < 0.25 else None)
    main.close(topic, pull_request=random.randint(18, 400) if log.branch != "main" and random.random() < 0.4 else None)
    return main


def _marathon(random, session_id, day):
    """A whole day in one window of a million tokens, with a cache of 5 minutes, so that there is advice to give."""
    log = Log(session_id, at=f"{FIRST_DAY + timedelta(days=day):%F}T08:30:00", version=VERSIONS[day // 7])
    main = Thread(random, log, OPUS)
    main.window, main.lifetime_minutes = 1_000_000, 5
    log.attach("skill_listing", content="- release-notes: Drafts release notes.\n- sonnets: Writes them in verse.")
    for _ in range(18):
        main.turn("billing rewrite", steps=5)
        main.read_schema()
    main.close("billing rewrite")
    return main


def _pick(random, weights):
    return random.choices(list(weights), list(weights.values()))[0]


class Thread:
    """A conversation whose prompt grows with every step, and is read from the cache while that lasts."""

    def __init__(self, random, log, model):
        self.random, self.log, self.model = random, log, model
        self.logs = [log]  # With those of its subagents.
        self.context, self.cached = SYSTEM_TOKENS + random.randrange(6000), 0
        self.window, self.lifetime_minutes = 200_000, 5 if log.agent else 60

    def fork(self, session_id):
        fork = Thread(self.random, self.log.resumed_as(session_id), self.model)
        fork.context, fork.cached = self.context, self.cached
        for record in fork.log.records:
            if record["type"] == "assistant":
                record["requestSessionId"] = self.log.session
        fork.turn(TOPICS[1], steps=4)
        fork.close(TOPICS[1])
        return fork

    def turn(self, topic, steps, delivery=None):
        pause = _pick(self.random, PAUSES_IN_MINUTES)
        self.log.wait(minutes=pause)
        if pause > self.lifetime_minutes:
            self.cached = 0
        newer = {"permissionMode": "default"} if self.log.version >= VERSIONS[1] else {}
        self.log.say(self.random.choice(PROMPTS).format(topic), **newer)
        self.log.add("file-history-snapshot", snapshot={"trackedFileBackups": {}})
        if self.random.random() < 0.04:
            self.log.add("system", subtype="api_error", error={"status": 529}, retryInMs=1200)
        if self.random.random() < 0.05:
            self.cached = min(self.cached, SYSTEM_TOKENS)  # Something early in the prompt has changed.
        for _ in range(steps):
            self.use_tool()
        if delivery:
            self.delegate(delivery)
        self.respond(text_block(f"The {topic} works now, and the tests pass."))
        self.log.add("system", subtype="turn_duration", durationMs=steps * 9000)
        if self.log.version >= VERSIONS[2]:
            self.log.add("last-prompt", lastPrompt=topic)

    def respond(self, *blocks, stop="end_turn"):
        """One line for each block. As in real logs, only the last has the final output count."""
        if self.context > self.window - RESERVED_TOKENS:
            self.compact("auto")
        if self.random.random() < 0.4:
            blocks = (thinking_block("The rows are counted before the filter, so I should check that first."), *blocks)
        message_id, output = self._new_id("msg_"), self.random.randint(60, 1400)
        counts = {
            "input": 3,
            "read": self.cached,
            "write" if self.lifetime_minutes == 5 else "write_1h": self.context - self.cached,
        }
        newer = {"effort": "high"} if self.log.version >= VERSIONS[3] else {}
        self.log.wait(seconds=output // 70)
        for block in blocks:
            ending = {"stop": stop, "output": output} if block is blocks[-1] else {"stop": None, "output": 2}
            self.log.respond(message_id, block, model=self.model, **counts, **ending, **newer)
        self.cached, self.context = self.context, self.context + output

    def use_tool(self):
        name = _pick(self.random, {name: weight for name, (weight, _, _) in TOOLS.items()})
        _, failure_chance, complaint = TOOLS[name]
        arguments = self._arguments(name)
        subject = f"Mend the {TOPICS[len(self.log.records) % len(TOPICS)]}"
        is_commit = arguments.get("command") == COMMANDS[1] and not self.log.agent and len(self.log.records) % 2
        arguments |= {"command": f"git commit -am '{subject}'"} if is_commit else {}
        call = self._call(name, **arguments)
        self.log.wait(milliseconds=self.random.randrange(20_000 if name == "Bash" else 900))
        luck, lines = self.random.random(), self.random.randint(1, 90 if name in ("Read", "Bash", "WebFetch") else 12)
        if luck < failure_chance:
            self.log.answer(call, complaint, is_error=True)
        elif luck > 0.98 and name in ("Bash", "Write"):
            self.log.answer(call, "The user doesn't want to proceed with this tool use.", is_error=True)
        else:
            rows = (f"row {row}: {self.random.randrange(900)} pears in crate {row % 7}" for row in range(lines))
            details = {"filePath": arguments["file_path"], **EDITED} if name == "Edit" else None
            summary = [f"[{self.log.branch} {call[-7:]}] {subject}"] if is_commit else []
            self.log.answer(call, "\n".join([*summary, *rows]), toolUseResult=details)
            self.context += lines * 70
            if name == "Edit":
                hook = {"hookEvent": "PostToolUse", "hookName": "PostToolUse:Edit", "command": "make format"}
                self.log.attach("hook_success", **hook, toolUseID=call, durationMs=self.random.randint(80, 600))

    def read_schema(self):
        call = self._call("Read", file_path=f"{self.log.cwd}/schema.sql")
        self.log.answer(call, "create table crates (pears int);\n" * 1200)
        self.context += 12_000

    def delegate(self, delivery, told=None):
        """Run a subagent. Its notification goes to `told`, which should be this thread."""
        agent_id, kind = self._new_id("a")[:17], _pick(self.random, {"Explore": 5, "general-purpose": 3, "Plan": 1})
        task = f"Trace the {self.random.choice(TOPICS)}"
        call = self._call("Agent", description=task, prompt=f"{task} through the code.", subagent_type=kind)
        meta = {"agentType": kind, "description": task, "toolUseId": call, "parentAgentId": self.log.agent}
        if delivery != "foreground":
            meta["requestShape"] = "background"
            self.log.answer(
                call, "Async agent launched.", toolUseResult={"status": "async_launched", "agentId": agent_id}
            )
        agent = Thread(self.random, self.log.subagent(agent_id, **meta), HAIKU if kind == "Explore" else self.model)
        agent.logs = self.logs
        self.logs.append(agent.log)
        agent.log.say(f"{task} through the code.")
        for _ in range(self.random.randint(2, 8)):
            agent.use_tool()
        report = f"It starts in src/rows.py, line {self.random.randint(10, 300)}, and has no test."
        if delivery != "unfinished":
            agent.respond(text_block(report))
        if delivery == "foreground":
            self.log.answer(call, report, toolUseResult={"status": "completed", "agentId": agent_id})
        elif delivery != "unfinished":
            news, log = notification(agent_id, result=report, tool_use_id=call), (told or self).log
            log.add("queue-operation", operation="enqueue", content=news)
            if delivery == "delivered":
                log.say(news)
        return agent

    def compact(self, trigger):
        facts = {"trigger": trigger, "preTokens": self.context, "postTokens": 6000, "durationMs": 41_000}
        self.log.add("system", subtype="compact_boundary", compactMetadata=facts)
        self.log.say("This session is being continued from an earlier conversation.", isCompactSummary=True)
        self.context, self.cached = SYSTEM_TOKENS + facts["postTokens"], SYSTEM_TOKENS

    def close(self, topic, pull_request=None):
        self.log.add("ai-title", aiTitle=f"Mend the {topic}")
        if pull_request:
            repository = f"example/{self.log.cwd.rpartition('/')[2]}"
            url = f"https://example.com/{repository}/pull/{pull_request}"
            self.log.add("pr-link", prNumber=pull_request, prUrl=url, prRepository=repository)

    def _call(self, name, **arguments):
        call = self._new_id("toolu_")
        self.respond(tool_block(call, name, **arguments), stop="tool_use")
        return call

    def _arguments(self, name):
        if name in ("Read", "Edit", "Write"):
            path = f"{self.log.cwd}/src/{self.random.choice(TOPICS).replace(' ', '_')}.py"
            texts = {"Edit": {"old_string": OLD_LINE, "new_string": NEW_LINE}, "Write": {"content": SOURCE}}
            return {"file_path": path, **texts.get(name, {})}
        return {
            "Bash": {"command": self.random.choice(COMMANDS)},
            "WebFetch": {"url": "https://example.com/frost"},
            "mcp__tracker__get_ticket": {"ticket": 41},
            "mcp__postgres__query": {"sql": "select count(*) from trees"},
            "Skill": {"skill": "release-notes"},
        }.get(name, {"pattern": "crate*"})

    def _new_id(self, prefix):
        return f"{prefix}{self.random.getrandbits(96):024x}"
