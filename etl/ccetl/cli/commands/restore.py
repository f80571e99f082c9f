"""`ccetl restore`."""

from pathlib import Path, PureWindowsPath
from typing import Annotated

from typer import Argument, Option

from ccetl.base.errors import UsageError
from ccetl.base.wording import counted
from ccetl.cli.options import NoSyncOption, SessionOption, WarehouseOption, load_new, open_database
from ccetl.cli.output.terminal import fail_on, files_in_words, say, warn
from ccetl.formats.registry import client_named
from ccetl.store.folder import WarehouseFolder

_STATES = {"after": "after an edit", "before": "before a change", "read": "as the agent read it"}


def restore(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="Transcripts go under DIR/projects, captures under DIR/other.")
    ],
    *,
    session: SessionOption = None,
    all_versions: Annotated[
        bool, Option("--all-versions", help="Also write earlier versions of rewritten files, under DIR/versions.")
    ] = False,
    file: Annotated[
        str | None, Option(metavar="PATH", help="Write a file that the agent worked on, in place of the logs.")
    ] = None,
    at: Annotated[
        str | None, Option(metavar="WHEN", help="With --file, its state at this time or at the end of this day.")
    ] = None,
    no_sync: NoSyncOption = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Write the logs back byte for byte, or one file that the agent worked on. Nothing that differs is overwritten.

    Example: ccetl restore ~/.claude --session 5a3b1e00
    """
    from ccetl.archive.restore import restore

    if file is None and at is not None:
        raise UsageError("--at needs --file.")
    if file is not None:
        if all_versions:
            raise UsageError("--all-versions is for logs. `ccetl report file_versions` lists a file's, for --at.")
        if not no_sync:  # The file that is wanted back was most likely changed a moment ago.
            load_new(warehouse)
        _restore_file(folder, file, at, session, warehouse)
        return

    done = restore(WarehouseFolder.at(warehouse), folder, session=session, all_versions=all_versions)
    say(f"Restored {files_in_words(done.bytes, done.files)} to {folder}.")
    if done.already_there:
        say(f"{counted(done.already_there, 'file was', 'files were')} already there.")
    if done.earlier_versions:
        say(f"--all-versions also writes {counted(done.earlier_versions, 'earlier version')} of rewritten files.")
    for remark in done.left_out:
        warn(remark)
    fail_on(done.errors)


def _restore_file(folder: Path, path: str, at: str | None, session: str | None, warehouse: Path | None) -> None:
    from ccetl.answers.recall.file_versions import find_file, moment_flag
    from ccetl.archive.restore import restore_text

    with open_database(warehouse, {"session": session}) as database:
        version, text, later = find_file(database, path, at)
    name = PureWindowsPath(version["path"]).name  # It splits at either kind of slash.
    done = restore_text(WarehouseFolder.at(warehouse), folder, name, text)
    fail_on(done.errors)
    logged = f"at {version['ts']:%Y-%m-%d %H:%M:%S}" if version["ts"] else "with no time"
    say(f"{'Wrote' if done.files else 'Already there:'} {folder / name}")
    say(f"It is {version['path']} {_STATES[version['state']]}, logged {logged} in session {version['session_id']}.")
    say("A shell command, a hook or a person may have changed the file at another time.")
    if later:
        say(f"The agent next found it changed: {moment_flag(later)} writes that state.")
    if (client := client_named(version["client"])).logs_crlf_as_lf and "\r" not in text:
        say(f"{client.title} logs CRLF line ends as LF, so this copy has LF.")
