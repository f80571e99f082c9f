"""`ccetl restore`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ccetl.base.wording import counted
from ccetl.cli.options import SessionOption, WarehouseOption
from ccetl.cli.output.terminal import fail_on, files_in_words, say, warn
from ccetl.store.folder import WarehouseFolder


def restore(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="Transcripts go under DIR/projects, captures under DIR/other.")
    ],
    session: SessionOption = None,
    all_versions: Annotated[
        bool, Option("--all-versions", help="Also write earlier versions of rewritten files, under DIR/versions.")
    ] = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Write the logs and side files back, byte for byte. Nothing that differs is overwritten.

    Example: ccetl restore ~/.claude --session 5a3b1e00
    """
    from ccetl.archive.restore import restore

    done = restore(WarehouseFolder.at(warehouse), folder, session=session, all_versions=all_versions)
    say(f"Restored {files_in_words(done.bytes, done.files)} to {folder}.")
    if done.already_there:
        say(f"{counted(done.already_there, 'file was', 'files were')} already there.")
    if done.earlier_versions:
        say(f"--all-versions also writes {counted(done.earlier_versions, 'earlier version')} of rewritten files.")
    for remark in done.left_out:
        warn(remark)
    fail_on(done.errors)
