"""`ccetl show`."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ccetl.base.errors import UsageError
from ccetl.base.wording import counted, masked_in_words
from ccetl.cli.options import TimezoneOption, WarehouseOption, open_database
from ccetl.cli.output.layout import one_line
from ccetl.cli.output.pager import page
from ccetl.cli.output.rows import Format, print_rows
from ccetl.cli.output.terminal import inert, note, say, warn
from ccetl.cli.output.totals import cost_in_words
from ccetl.cli.output.values import as_markdown
from ccetl.store.folder import WarehouseFolder

if TYPE_CHECKING:
    from ccetl.answers.recall.conversation import Entry
    from ccetl.answers.recall.resuming import Resumption

_CALL_CHARS = 300  # Of a call's text in a row, unless it is shown in full.


class ShowFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
    HTML = "html"


def show(
    session: Annotated[str, Argument(help="A session id, or its start.")],
    *,
    full: Annotated[
        bool, Option("--full", help="Add thinking, tool inputs and results, and each edit as a diff.")
    ] = False,
    brief: Annotated[
        bool, Option("--brief", help="Only the prompts and each turn's final answer, with its cost.")
    ] = False,
    at: Annotated[
        int | None, Option(metavar="POSITION", min=0, max=2**62, help="Only the turns around a hit of `ccetl search`.")
    ] = None,
    agent: Annotated[
        str | None, Option(metavar="ID", help="Only this subagent and those under it. The id's start is enough.")
    ] = None,
    output: Annotated[
        ShowFormat | None,
        Option("--format", case_sensitive=False, help="How to print it. Markdown and HTML have their secrets masked."),
    ] = None,
    should_open: Annotated[bool, Option("--open", help="Show it as a page in your browser.")] = False,
    timezone: TimezoneOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Print a conversation in order, under its title, its cost and the command that resumes it.

    Example: ccetl show 3f2a --open
    """
    if at is not None and agent is not None:
        raise UsageError("--at finds the subagent by itself. Leave --agent out.")
    if full and brief:
        raise UsageError("Give either --full or --brief.")
    if should_open and output not in (None, ShowFormat.HTML):
        raise UsageError("--open shows an HTML page. Leave --format out.")
    output = output or (ShowFormat.HTML if should_open else ShowFormat.TABLE)
    is_for_others = output in (ShowFormat.MARKDOWN, ShowFormat.HTML)
    if is_for_others:
        from ccetl.archive.secrets.scanner import load_scanner

        load_scanner()
    from ccetl.answers.recall.conversation import Conversation, Entry, session_named
    from ccetl.answers.recall.resuming import resumption
    from ccetl.cli.output.transcript import Voices, transcript_lines

    with open_database(warehouse, {"timezone": timezone}) as database:
        session_id = session_named(database, session)
        if is_for_others:
            from ccetl.archive.secrets.hiding import hide_secrets

            masked = hide_secrets(database, session_id)
        is_full = full or (output is ShowFormat.HTML and not brief)  # A page folds what --full adds.
        conversation = Conversation(database, session_id, is_full=is_full, is_brief=brief, position=at)
        about, voices = conversation.session, Voices(conversation.speaker, is_full=full, position=at)
        entries = conversation.chosen(agent)
        if output is ShowFormat.HTML:
            from ccetl.answers.session_page.page import make_page

            html = inert(make_page(database, conversation, entries, masked))
        elif output is ShowFormat.TABLE:
            resume = resumption(database, about["client"], about["session_id"], about["project"])
    match output:
        case ShowFormat.HTML if should_open:
            _open(html, WarehouseFolder.at(warehouse))
        case ShowFormat.HTML:
            say(html)
        case ShowFormat.MARKDOWN:
            from ccetl.cli.output.markdown_transcript import markdown_lines

            page("\n".join([*_markdown_head(about, is_whole=at is None), *markdown_lines(entries, voices)]))
        case ShowFormat.TABLE:
            page("\n".join([*_head(about, resume, is_whole=at is None), *transcript_lines(entries, voices)]))
        case _:
            rows = ((depth, *_as_row(entry)) for depth, entry in entries)
            print_rows(["depth", *Entry._fields], rows, Format(output), {"turn_cost_usd": "dollars"})
    if not entries:
        note("It has no messages of its own. What a session copied from another is shown with that one.")
    if is_for_others:
        note(masked_in_words(masked))


def _open(html: str, warehouse: WarehouseFolder) -> None:
    """The browser reads the file after this process has ended, so it is left for the system to clear."""
    import tempfile
    import webbrowser

    from ccetl.share.written import remember

    with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="ccetl-", suffix=".html", delete=False) as file:
        file.write(html)
    path = Path(file.name).resolve()
    remember(warehouse, "pages", str(path), warn)
    say(f"Wrote {path}, which holds the conversation. Only you can open it.")
    if not webbrowser.open(path.as_uri()):
        warn("No browser was found. Open the file yourself.")


def _as_row(entry: "Entry") -> "Entry":
    is_cut = entry.kind == "tool_call" and entry.input is None
    return entry._replace(text=(entry.text or "")[:_CALL_CHARS]) if is_cut else entry


def _head(session: dict[str, Any], resume: "Resumption | None", *, is_whole: bool) -> Iterator[str]:
    yield _heading(session)
    commands = {"Restore": resume.restore_command, "Resume": resume.command} if resume else {}
    # Each on one line, so that it can be copied.
    yield from (f"{label:<9}{text}" for label, text in (_facts(session) | commands).items() if text and is_whole)


def _markdown_head(session: dict[str, Any], *, is_whole: bool) -> Iterator[str]:
    """Without the commands that resume it, which name this machine's folders and serve no other reader."""
    yield f"# {as_markdown(_heading(session))}" + "\n" * is_whole
    yield from (f"- {label}: {as_markdown(fact)}" for label, fact in _facts(session).items() if is_whole)


def _heading(session: dict[str, Any]) -> str:
    return one_line(f"Session {session['session_id']}" + (f" in {session['project']}" if session["project"] else ""))


def _facts(session: dict[str, Any]) -> dict[str, str]:
    cost = "unknown" if session["cost_usd"] is None else cost_in_words(session)
    counts = f"{counted(session['prompts'], 'prompt')} and {counted(session['calls'], 'model call')}"
    return {"Title": one_line(session["title"] or "(none)"), "Cost": f"{cost}, for {counts}"}
