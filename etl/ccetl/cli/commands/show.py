"""`ccetl show`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ccetl.base.errors import UsageError
from ccetl.base.wording import counted, masked_in_words
from ccetl.cli.options import FormatOption, TimezoneOption, WarehouseOption, open_database
from ccetl.cli.output.layout import one_line
from ccetl.cli.output.pager import page
from ccetl.cli.output.rows import Format, print_rows
from ccetl.cli.output.terminal import note
from ccetl.cli.output.totals import cost_in_words
from ccetl.cli.output.transcript import transcript_lines
from ccetl.cli.output.values import as_fenced, as_markdown

if TYPE_CHECKING:
    from ccetl.answers.recall.conversation import Entry
    from ccetl.answers.recall.resuming import Resumption

_CALL_CHARS = 300  # Of a call's text in a row, unless it is shown in full.


def show(
    session: Annotated[str, Argument(help="A session id, or its start.")],
    *,
    full: Annotated[
        bool, Option("--full", help="Add thinking, tool inputs and results, and each edit as a diff.")
    ] = False,
    at: Annotated[
        int | None, Option(metavar="POSITION", min=0, max=2**62, help="Only the turns around a hit of `ccetl search`.")
    ] = None,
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
    from ccetl.answers.recall.conversation import Conversation, Entry, session_named
    from ccetl.answers.recall.resuming import resumption

    if at is not None and agent is not None:
        raise UsageError("--at finds the subagent by itself. Leave --agent out.")
    with open_database(warehouse, {"timezone": timezone}) as database:
        session_id = session_named(database, session)
        if output is Format.MARKDOWN:
            from ccetl.archive.secrets.hiding import hide_secrets

            masked = hide_secrets(database, session_id)
        conversation = Conversation(database, session_id, is_full=full, position=at)
        about = conversation.session
        resume = resumption(database, about["client"], about["session_id"], about["project"])
    entries = list(conversation.entries(agent) if at is None else conversation.around(at))
    if output in (Format.TABLE, Format.MARKDOWN):
        is_markdown = output is Format.MARKDOWN
        body = transcript_lines(entries, about["client"], is_markdown=is_markdown, is_full=full, position=at)
        head = _head(about, resume, is_markdown=is_markdown)
        page("\n".join([*(head if at is None else [next(head)]), *body]))
    else:
        print_rows(["depth", *Entry._fields], ((depth, *_as_row(entry)) for depth, entry in entries), output)
    if not entries:
        note("It has no messages of its own. What a session copied from another is shown with that one.")
    if output is Format.MARKDOWN:
        note(masked_in_words(masked))


def _as_row(entry: "Entry") -> "Entry":
    is_cut = entry.kind == "tool_call" and entry.input is None
    return entry._replace(text=(entry.text or "")[:_CALL_CHARS]) if is_cut else entry


def _head(session: dict[str, Any], resume: "Resumption | None", *, is_markdown: bool) -> Iterator[str]:
    heading = one_line(f"Session {session['session_id']}" + (f" in {session['project']}" if session["project"] else ""))
    facts = {"Title": one_line(session["title"] or "(none)"), "Cost": _cost(session)}
    commands = {"Restore": resume.restore_command, "Resume": resume.command} if resume else {}
    if is_markdown:
        yield f"# {as_markdown(heading)}\n"
        yield from (f"- {label}: {as_markdown(fact)}" for label, fact in facts.items())
        if commands:
            yield "\n" + as_fenced("\n".join(filter(None, commands.values())))
    else:
        yield heading
        # Each on one line, so that it can be copied.
        yield from (f"{label:<9}{text}" for label, text in (facts | commands).items() if text)


def _cost(session: dict[str, Any]) -> str:
    cost = "unknown" if session["cost_usd"] is None else cost_in_words(session)
    return f"{cost}, for {counted(session['prompts'], 'prompt')} and {counted(session['calls'], 'model call')}"
