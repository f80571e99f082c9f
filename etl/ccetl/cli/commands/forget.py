"""`ccetl forget`."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Option, confirm

from ccetl.base.errors import CcetlError, UsageError
from ccetl.base.wording import counted
from ccetl.cli.options import ProjectOption, SessionOption, TimezoneOption, WarehouseOption
from ccetl.cli.output.terminal import files_in_words, say, say_some, warn
from ccetl.model.query.filters import moment_of, scope_of
from ccetl.store.folder import WarehouseFolder

if TYPE_CHECKING:
    from ccetl.jobs.forget import Removal


def forget(
    session: SessionOption = None,
    project: ProjectOption = None,
    before: Annotated[
        str | None,
        Option(
            metavar="WHEN", help="Sessions that ended before a day, or a span such as 90d.", rich_help_panel="Filters"
        ),
    ] = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False,
    timezone: TimezoneOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Remove whole sessions from the warehouse's disk. Neither sync nor merge brings them back.

    Example: ccetl forget --project secret-plans
    """
    from ccetl.jobs.forget import Selection, forget
    from ccetl.model.query.ids import several_fit

    if session is None and project is None and before is None:
        raise UsageError("Say what to forget, with --session, --project or --before.")

    def agree(removal: "Removal") -> bool:
        _preview(removal)
        if project and (remark := several_fit("project", project, [row["project"] for row in removal.sessions])):
            warn(remark)
        if not (yes or sys.stdin.isatty()):
            raise CcetlError("Nothing was removed. Add --yes to go ahead without being asked.")
        return yes or confirm("This cannot be undone. Remove them?", err=True)

    target = WarehouseFolder.at(warehouse)
    scope = scope_of({"session": session, "project": project, "timezone": timezone})
    end = moment_of("--before", before, timezone or target.config().timezone)
    removal = forget(target, Selection(session, scope.project, end, timezone), agree, warn)
    if removal is None:
        raise CcetlError("Nothing was removed.")
    for path in removal.holders:
        warn(f"{path} may still hold what was forgotten. It may also be the only copy of something, so it is kept.")
    if removal.files:
        say(f"Forgot {counted(len(removal.sessions), 'session')}. The client's own files were not touched.")
    elif session is None and before is None:
        raise CcetlError(f"No session is in the project '{project}'. `ccetl report cost_by_project` lists them.")
    else:
        say("There is nothing of that left to forget.")


def _preview(removal: "Removal") -> None:
    size = sum(file.size for file in removal.files)
    say(f"To be removed: {counted(len(removal.sessions), 'session')}, {files_in_words(size, len(removal.files))}.")
    say_some(
        [
            f"  {row['session_id']}  {str(row['ended_at'] or 'undated')[:10]}  {row['project'] or ''}"
            for row in removal.sessions
        ]
    )
    if removal.copies:
        say("These forks and resumes hold copies of some of the messages, and are kept unless you forget them too:")
        for session_id in removal.copies:
            say(f"  {session_id}")
    if removal.mentions:
        say("These files hold a summary or a record of them, and are kept unless you forget their sessions too:")
        for file in removal.mentions:
            say(f"  {file.session_id or 'no session'}  {file.path}")
    if removal.exports:
        say("These exports keep their rows until you export to them again:")
        for export in removal.exports:
            say(f"  {export}")
