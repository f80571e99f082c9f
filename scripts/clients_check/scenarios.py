"""What each client is made to do, with its default model, and what ccetl must then say.

Both edit a file, fail a command, commit, hand work to a subagent, resume the session, and fork it.
"""

import json
import secrets
import subprocess
from collections.abc import Callable
from typing import NamedTuple

from isolation import bare_environment
from streams import ToolCall

_COMMIT = "git add -A && git -c user.name=Ada -c user.email=ada@example.com commit -m 'Count the pears'"
_EXPECTED = {
    "select count(*) from sessions": 2,
    "select count(*) from turns where kind = 'prompt'": 3,
    "select count(*) from subagents where delivery = 'delivered' and calls = 1": 1,
    "select count(*) from tool_calls where outcome = 'error' and target = 'ls no-such-crate'": 1,
    "select sum(lines_added) from file_changes where not is_shell_edit": 2,
    "select count(*) from commits where sha is not null and subject = 'Count the pears'": 1,
}


class Workplace:
    """A scratch home, with a git repository to work in."""

    def __init__(self, home, program, api):
        self.home, self.api, self.folder = home, api, home / "orchard"
        for folder in (self.folder, home / ".claude", home / ".codex"):
            folder.mkdir(parents=True)
        self._program, self.environment = program, bare_environment(home)
        subprocess.run(["git", "init", "--quiet", self.folder], env=self.environment, check=True)

    def run(self, *arguments):
        where = {"cwd": self.folder, "env": self.environment, "stdin": subprocess.DEVNULL}
        done = subprocess.run(
            [self._program, *arguments], **where, capture_output=True, text=True, timeout=180, check=False
        )
        if done.returncode:
            raise SystemExit(f"{self._program.name} {' '.join(arguments)} failed:\n{done.stdout[-2000:]}{done.stderr}")
        return done.stdout


class Scenario(NamedTuple):
    client: str
    package: str
    program: str  # A pattern for the native program, which npm installs in a package for this platform.
    logs: str  # Its folder in the home.
    play: Callable[[Workplace], None]
    expected: dict[str, int]  # By the query that gives it.

    def program_in(self, installed):
        programs = sorted(installed.glob(f"node_modules/{self.program}"))
        if not programs:
            raise SystemExit(f"{self.package} has put no program at {installed}/node_modules/{self.program}.")
        return programs[0]


def play_claude_code(place):
    place.environment |= {"ANTHROPIC_BASE_URL": place.api.url, "ANTHROPIC_AUTH_TOKEN": secrets.token_hex()}
    (place.folder / "CLAUDE.md").write_text("Count every pear twice.\n")

    def ask(*arguments):
        flags = ["--print", "--output-format", "json", "--permission-mode", "bypassPermissions"]
        return json.loads(place.run(*flags, *arguments))["session_id"]

    task = {"description": "Look", "prompt": place.api.prompt("Look into the crates", "They are full.")}
    work = [
        ToolCall("Write", {"file_path": str(place.folder / "pears.txt"), "content": "one\ntwo\n"}),
        ToolCall("Bash", {"command": "ls no-such-crate"}),
        ToolCall("Bash", {"command": "echo three >> pears.txt"}),
        ToolCall("Bash", {"command": _COMMIT}),
        ToolCall("Agent", task | {"subagent_type": "general-purpose", "run_in_background": False}),
    ]
    session = ask(place.api.prompt("Start on the pears", *work, "They are counted."))
    ask("--resume", session, place.api.prompt("Go on with the plums", "So are they."))
    ask("--resume", session, "--fork-session", place.api.prompt("Try the figs instead", "There are none."))


def play_codex(place):
    place.environment["SCRIPTED_KEY"] = secrets.token_hex()
    settings = {"model_provider": "scripted", "approval_policy": "never", "sandbox_mode": "danger-full-access"}
    provider = {"name": "Scripted", "base_url": f"{place.api.url}/v1", "env_key": "SCRIPTED_KEY"}
    settings |= {f"model_providers.scripted.{name}": value for name, value in provider.items()}
    (place.home / ".codex/config.toml").write_text("".join(f'{name} = "{value}"\n' for name, value in settings.items()))

    def ask(*arguments):
        return json.loads(place.run("exec", "--json", *arguments).splitlines()[0])["thread_id"]

    def scripted(tool, arguments):
        return ToolCall("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")

    task = {"task_name": "look", "message": place.api.prompt("Look into the crates", "They are full.")}
    work = [
        scripted("apply_patch", "*** Begin Patch\n*** Add File: pears.txt\n+one\n+two\n*** End Patch\n"),
        scripted("exec_command", {"cmd": "ls no-such-crate"}),
        scripted("exec_command", {"cmd": _COMMIT}),
        ToolCall("spawn_agent", task | {"fork_turns": "none"}, "collaboration"),
        ToolCall("wait_agent", {"timeout_ms": 30_000}, "collaboration"),
    ]
    thread = ask(place.api.prompt("Start on the pears", *work, "They are counted."))
    ask("resume", thread, place.api.prompt("Go on with the plums", "So are they."))
    ask("fork", thread, place.api.prompt("Try the figs instead", "There are none."))


_OF_CLAUDE_CODE = {
    "select count(distinct kind) from context_loads where kind in ('system_prompt', 'tool', 'memory')": 3,
    "select sum(lines_added) from file_changes where is_shell_edit": 1,
}
SCENARIOS = [
    Scenario(
        "claude-code",
        "@anthropic-ai/claude-code",
        "@anthropic-ai/claude-code-linux-*/claude",
        ".claude",
        play_claude_code,
        _EXPECTED | _OF_CLAUDE_CODE,
    ),
    Scenario("codex", "@openai/codex", "@openai/codex-linux-*/vendor/*/bin/codex", ".codex", play_codex, _EXPECTED),
]
