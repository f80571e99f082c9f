"""`ccetl forget`."""

import os
import re
import sys
from getpass import getpass
from typing import TYPE_CHECKING, Annotated

from typer import Option, confirm

from ccetl.base.errors import CcetlError, UsageError
from ccetl.base.host.paths import native
from ccetl.base.wording import counted
from ccetl.cli.options import ProjectOption, SessionOption, TimezoneOption, WarehouseOption, listed
from ccetl.cli.output.terminal import files_in_words, say, say_some, warn
from ccetl.formats.registry import on_disk_at
from ccetl.model.query.filters import moment_of, scope_of
from ccetl.store.folder import WarehouseFolder

if TYPE_CHECKING:
    from ccetl.archive.forgetting.removal import Removal
    from ccetl.jobs.forget import Order


def forget(
    session: SessionOption = None,
    project: ProjectOption = None,
    before: Annotated[
        str | None,
        Option(
            metavar="WHEN", help="Sessions that ended before a day, or a span such as 90d.", rich_help_panel="Filters"
        ),
    ] = None,
    secrets: Annotated[
        list[str] | None,
        Option("--secret", metavar="ID", help="Mask a secret that `ccetl secrets` lists. Can be repeated."),
    ] = None,
    is_text: Annotated[bool, Option("--text", help="Mask a text, which is asked for or read from stdin.")] = False,
    yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False,
    timezone: TimezoneOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Remove whole sessions from the warehouse, or mask a secret in all of them. No sync or merge brings it back.

    Example: ccetl forget --project secret-plans
    """
    from ccetl.archive.forgetting.sessions import Selection
    from ccetl.jobs.catching_up import files_not_loaded
    from ccetl.jobs.forget import forget
    from ccetl.model.query.ids import several_fit

    are_sessions = session is not None or project is not None or before is not None
    if are_sessions + bool(secrets) + is_text != 1:
        raise UsageError("Say what to forget: sessions, with --session, --project or --before; a --secret; or --text.")

    def agree(removal: "Removal") -> bool:
        (_preview if are_sessions else _preview_masking)(removal)
        if project and (remark := several_fit("project", project, [row["project"] for row in removal.sessions])):
            warn(remark)
        if not (yes or sys.stdin.isatty()):
            raise CcetlError("Nothing was removed. Add --yes to go ahead without being asked.")
        return yes or confirm("This cannot be undone. Go ahead?", err=True)

    target = WarehouseFolder.at(warehouse)
    scope = scope_of({"session": session, "project": project, "timezone": timezone})
    end = moment_of("--before", before, timezone or target.config().timezone)
    order = Selection(session, scope.project, end, timezone) if are_sessions else _masking(listed(secrets))
    if are_sessions and session is None and (new := files_not_loaded(target)):
        warn(f"The next question will store {counted(new, 'new file')}. To forget those too, run `ccetl sync` first.")
    removal = forget(target, order, agree, warn)
    if removal is None:
        raise CcetlError("Nothing was removed.")
    for path in removal.holders:
        warn(f"{path} may still hold what was forgotten. It may also be the only copy of something, so it is kept.")
    if removal.forgotten.masks.in_order:
        _conclude_masking(removal)
    elif removal.files:
        say(f"Forgot {counted(len(removal.sessions), 'session')}. The client's own files were not touched.")
    elif project is not None and session is None and before is None:
        raise CcetlError(f"No session is in the project '{project}'. `ccetl report cost_by_project` lists them.")
    else:
        say("There is nothing of that left to forget.")


def _masking(secret_ids: list[str]) -> "Order":
    from ccetl.archive.forgetting.text import LONGEST, FoundSecrets, Text

    if not all(re.fullmatch("[0-9a-fA-F]{10}", secret_id) for secret_id in secret_ids):
        raise UsageError("--secret takes a secret_id from `ccetl secrets`, never the secret itself. Or use --text.")
    if secret_ids:
        return FoundSecrets([secret_id.lower() for secret_id in secret_ids])
    if sys.stdin.isatty():
        return Text(getpass("The text to mask, which is not shown: ").strip())
    try:
        return Text(sys.stdin.buffer.read(2 * LONGEST).decode("utf-8-sig").strip())
    except UnicodeDecodeError:
        raise UsageError("The text on stdin is not in UTF-8. Nothing was changed.") from None


def _preview_masking(removal: "Removal") -> None:
    sessions = {file.session_id for file in removal.files} - {None}
    if census := removal.files and removal.census:
        copies, files = counted(census.places.total(), "copy", "copies"), counted(len(removal.files), "file")
        say(f"To be masked: {copies} in {files} of {counted(len(sessions), 'session')}.")
        for place, count in census.places.most_common():
            say(f"{count:>7,} in {place}, such as: {census.examples[place]}")
        _name("These copies stay, since your figures rest on their fields:", _first_few(census.fixed))
    else:
        say("No stored file holds that text, in that letter case. It can still be masked in what is loaded later.")
    paths = ((on_disk_at(file.path), file.is_merged) for file in removal.files)
    on_disk = [path for path, is_elsewhere in paths if is_elsewhere or os.path.exists(native(path))]
    _name("These files of the client may still hold it, and are not touched:", list(dict.fromkeys(on_disk)))
    _name("These paths hold it, and stay until you forget their sessions:", [file.path for file in removal.mentions])
    _name("These exports and pages may hold it until you write them again:", removal.written)


def _conclude_masking(removal: "Removal") -> None:
    files = counted(len(removal.files), "file")
    if left := [*removal.left.where, *removal.left.fixed]:
        where = "\n  ".join(_first_few(left))
        raise CcetlError(
            f"{counted(len(left), 'copy', 'copies')} could not be masked. The others are. To remove the rest, forget "
            f"their sessions:\n  {where}"
        )
    say(f"Masked it in {files}, and will in all that is loaded from now on.")


def _first_few(places: list[str], most: int = 5) -> list[str]:
    return places[:most] + [f"and {len(places) - most:,} more"] * (len(places) > most)


def _preview(removal: "Removal") -> None:
    size = sum(file.size for file in removal.files)
    say(f"To be removed: {counted(len(removal.sessions), 'session')}, {files_in_words(size, len(removal.files))}.")
    say_some(
        [
            f"  {row['session_id']}  {str(row['ended_at'] or 'undated')[:10]}  {row['project'] or ''}"
            + (f"  (a teammate of {row['lead_session_id']})" if row["lead_session_id"] else "")
            for row in removal.sessions
        ]
    )
    _name(
        "These forks and resumes hold copies of some of the messages, and are kept unless you forget them too:",
        removal.copies,
    )
    _name(
        "These forks are kept, but go on from a log that goes, so they can no longer be resumed from here:",
        removal.stranded,
    )
    _name(
        "These files hold a summary, a record or an import of them, and are kept unless you forget their sessions too:",
        [f"{file.session_id or 'no session'}  {file.path}" for file in removal.mentions],
    )
    _name("These exports and pages keep their rows until you write them again:", removal.written)


def _name(heading: str, names: list[str]) -> None:
    if names:
        say("\n  ".join([heading, *names]))
