"""`ccetl schedule`."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option, Typer

from ccetl.base.errors import CcetlError
from ccetl.cli.options import JsonOption, LabelOption, WarehouseOption
from ccetl.cli.output.nightly import as_fields, in_words
from ccetl.cli.output.terminal import say, warn
from ccetl.cli.output.values import to_json
from ccetl.store.folder import WarehouseFolder

if TYPE_CHECKING:
    from ccetl.jobs.schedule.job import Job

schedule = Typer(
    help="Sync every night, on the platform's own scheduler.\n\nExample: ccetl schedule status", no_args_is_help=True
)
_UnusedWarehouse = Annotated[
    Path | None, Option("--warehouse", metavar="DIR", help="Makes no difference here: a user has one job.")
]


@schedule.command()
def install(
    paths: Annotated[
        list[Path] | None, Argument(help="The sources. By default those that `ccetl sync` finds each night.")
    ] = None,
    at: Annotated[str, Option(metavar="HH:MM", help="When to sync, by this machine's clock.")] = "03:00",
    export: Annotated[
        str | None, Option(metavar="DIR", help="Export to this folder or bucket after each sync.")
    ] = None,
    label: LabelOption = None,
    scheduler: Annotated[
        Literal["systemd", "cron", "launchd", "windows"] | None, Option(help="By default the platform's own.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print what would be installed, and change nothing.")] = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Install the nightly sync, in place of any earlier one.

    Example: ccetl schedule install --at 02:30 --dry-run
    """
    from ccetl.jobs.schedule import manage
    from ccetl.jobs.schedule.job import sync_job, time_of_day
    from ccetl.jobs.schedule.sources import sources_to_name
    from ccetl.jobs.sources import sources_in_force
    from ccetl.share.export.address import lasting_address
    from ccetl.share.export.settings import check_label

    check_label(label, has_export=bool(export))
    when, target = time_of_day(at), WarehouseFolder.at(warehouse)
    sources = sources_to_name(sources_in_force(paths or [], target), target, warn, are_typed=bool(paths))
    job = sync_job(when, sources, target, lasting_address(export, warn) if export else None, label)
    candidates = manage.candidates(scheduler)
    chosen = next((candidate for candidate in candidates if candidate.is_available()), None)
    if chosen is None:
        absence = f"Cannot reach {' or '.join(candidate.name for candidate in candidates)} on this machine."
        if not dry_run:
            raise CcetlError(f"{absence} Have another scheduler run this every day: {_command_line(job)}")
        warn(absence)
        chosen = candidates[0]
    definition = chosen.definition(job)
    if dry_run:
        say("\n".join(f"# {place}\n{text}" for place, text in definition.items()).rstrip())
        return
    target.make_folder()  # A place that cannot be a warehouse is refused now, and not every night.
    manage.install(chosen, job, warn)
    say(f"Installed in {chosen.name}, daily at {job.at:%H:%M}: {_command_line(job)}")
    say(chosen.caveat)


@schedule.command()
def status(as_json: JsonOption = False, warehouse: _UnusedWarehouse = None) -> None:
    """Show the nightly job. Exits 1 if there is one that cannot run.

    Example: ccetl schedule status
    """
    from ccetl.jobs.schedule import manage

    installed = manage.find(warn)
    if as_json:
        say(to_json(as_fields(installed)))
    else:
        say(f"Nightly sync: {in_words(installed)}")
        if installed and installed.job:
            say(f"Command: {_command_line(installed.job)}")
    if installed and installed.problems:
        for problem in installed.problems:
            warn(problem)
        raise Exit(1)


@schedule.command()
def remove(warehouse: _UnusedWarehouse = None) -> None:
    """Remove the nightly job. The warehouse stays.

    Example: ccetl schedule remove
    """
    from ccetl.jobs.schedule import manage

    names = manage.remove(warn)
    say(f"Removed the nightly job from {' and '.join(names)}." if names else "There is no nightly job to remove.")


def _command_line(job: "Job") -> str:
    from subprocess import list2cmdline

    return list2cmdline(job.command) if os.name == "nt" else shlex.join(job.command)
