"""`ccetl show`."""

import re
from collections.abc import Iterable
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ccetl.base.wording import counted
from ccetl.cli.options import FormatOption, TimezoneOption, WarehouseOption, open_database
from ccetl.cli.output.cells import dollars, minute
from ccetl.cli.output.layout import one_line, screen_width, start_of
from ccetl.cli.output.rows import Format, print_rows
from ccetl.cli.output.terminal import inert, note, say
from ccetl.cli.output.values import as_fenced, as_markdown

if TYPE_CHECKING:
    from ccetl.answers.recall.conversation import Entry
    from ccetl.answers.recall.resuming import Resumption

_MARKDOWN_LINE = 160


def show(
    session: Annotated[str, Argument(help="A session id, or its start.")],
    agent: Annotated[
        str | None, Option(metavar="ID", help="Only this subagent and those under it. The id's start is enough.")
    ] = None,
    output: FormatOption = Format.TABLE,
    timezone: TimezoneOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Print a conversation in order, under its title, its cost and the command that resumes it.

    Example: ccetl show 3f2a --format markdown
    """
    from ccetl.answers.recall.conversation import Conversation, Entry
    from ccetl.answers.recall.resuming import resumption

    with open_database(warehouse, {"timezone": timezone}) as database:
        conversation = Conversation(database, session)
        about = conversation.session
        resume = resumption(database, about["client"], about["session_id"], about["project"])
    entries = list(conversation.entries(agent))
    if output in (Format.TABLE, Format.MARKDOWN):
        _print_head(about, resume, is_markdown=output is Format.MARKDOWN)
        _print_entries(entries, _speakers(about["client"]), is_markdown=output is Format.MARKDOWN)
    else:
        print_rows(["depth", *Entry._fields], ((depth, *entry) for depth, entry in entries), output)
    if not entries:
        note("It has no messages of its own. What a session copied from another is shown with that one.")


def _print_head(session: dict[str, Any], resume: "Resumption | None", *, is_markdown: bool) -> None:
    heading = one_line(f"Session {session['session_id']}" + (f" in {session['project']}" if session["project"] else ""))
    facts = {"Title": one_line(session["title"] or "(none)"), "Cost": _cost(session)}
    commands = {"Restore": resume.restore_command, "Resume": resume.command} if resume else {}
    if is_markdown:
        say(f"# {as_markdown(heading)}\n")
        for label, fact in facts.items():
            say(f"- {label}: {as_markdown(fact)}")
        if commands:
            say("\n" + as_fenced("\n".join(filter(None, commands.values()))))
    else:
        say(heading)
        for label, text in (facts | commands).items():
            if text:
                say(f"{label:<9}{text}")  # On one line, so that it can be copied.


def _cost(session: dict[str, Any]) -> str:
    cost = "unknown" if session["cost_usd"] is None else dollars(session["cost_usd"])
    bound = "at least " if session["unpriced_calls"] and session["cost_usd"] is not None else ""
    return f"{bound}{cost}, for {counted(session['prompts'], 'prompt')} and {counted(session['calls'], 'model call')}"


def _speakers(client: str) -> dict[str, str]:
    """What these say is printed whole. Anything else gets one line."""
    model = client.partition("-")[0].title()
    return {"prompt": "User", "answer": model, "agent_prompt": "Caller", "agent_message": "Another agent"}


def _print_entries(entries: Iterable[tuple[int, "Entry"]], speakers: dict[str, str], *, is_markdown: bool) -> None:
    step, width = "> " if is_markdown else "│ ", screen_width()
    last_depth, was_brief = 0, False
    for depth, entry in entries:
        speaker = speakers.get(entry.kind)
        is_brief = not speaker and entry.kind != "subagent"
        if not (is_brief and was_brief and depth == last_depth):
            say((step * min(depth - (entry.kind == "subagent"), last_depth)).rstrip())
        margin = step * depth
        text = _as_markdown(entry, speaker) if is_markdown else _as_text(entry, speaker, width - len(margin))
        say("\n".join(margin + line if line else margin.rstrip() for line in text.split("\n")))
        last_depth, was_brief = depth, is_brief


def _as_text(entry: "Entry", speaker: str | None, width: int) -> str:
    if speaker:
        return f"{speaker}, {minute(entry.ts)}\n{indent(_body(entry), '  ')}"
    return _opening(entry) if entry.kind == "subagent" else f"- {_brief(entry, width - 2)}"


def _as_markdown(entry: "Entry", speaker: str | None) -> str:
    if speaker:
        return f"**{speaker}**, {minute(entry.ts)}\n\n{as_fenced(_body(entry))}"
    if entry.kind == "subagent":
        return f"## {as_markdown(_opening(entry))}"
    return f"- {as_markdown(_brief(entry, _MARKDOWN_LINE))}"


def _body(entry: "Entry") -> str:
    return inert(entry.text or "").strip("\n")


def _opening(entry: "Entry") -> str:
    return one_line(f"Subagent {entry.agent_id}" + (f" ({entry.text})" if entry.text else ""))


def _brief(entry: "Entry", width: int) -> str:
    if entry.kind == "tool_call":
        outcome = "" if entry.outcome == "ok" else f" [{entry.outcome}]".replace("_", " ")
        return start_of(f"{entry.tool_name}{outcome}: {entry.text}", width)
    untagged = re.sub(r"</?[a-z-]+>", " ", entry.text or "")  # The client's own wrappers.
    return start_of(f"({entry.kind.replace('_', ' ')}) {untagged}", width)
