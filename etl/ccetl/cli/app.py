"""The list of commands, and the one place where errors become messages and exit codes.

Help imports every command's module, so each imports duckdb, pyarrow and rich inside its functions.
"""

import io
import os
import signal
import sys
from importlib import import_module
from typing import Annotated

from typer import Exit, Option, Typer
from typer.main import get_command

from ccetl.base.errors import CcetlError, message_of
from ccetl.cli import windows
from ccetl.cli.options import loading_first
from ccetl.cli.output.terminal import complain, say

_INTERRUPTED = 130
# A command is the function or group of its name, in the module of that name.
_PANELS = {
    "Ask": [
        "explain",
        "report",
        "advise",
        "shipped",
        "budget",
        "views",
        "sql",
        "search",
        "show",
        "subagents",
        "secrets",
        "shell",
    ],
    "In Claude Code": ["statusline", "skill"],
    "Share": ["dashboard", "export"],
    "Load": ["sync", "status", "schedule"],
    "Archive": ["verify", "rebuild", "restore", "forget", "merge"],
}
# These load what is new first.
_QUESTIONS = ("Ask", "Share")


def make_app(called: str | None = None) -> Typer:
    """With only the command that is called, if there is such a one: the others would be a tenth of an idle sync."""
    app = Typer(
        help="Ask about the cost, cache and tools in the logs of Claude Code and Codex.\n\nExample: ccetl explain",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        callback=_before_any_command,
    )
    panels = {name: panel for panel, names in _PANELS.items() for name in names}
    for name in [called] if called in panels else panels:
        command, panel = getattr(import_module(f"ccetl.cli.commands.{name}"), name), panels[name]
        if panel in _QUESTIONS and name != "views":
            command = loading_first(command)
        if isinstance(command, Typer):
            app.add_typer(command, name=name, rich_help_panel=panel)
        else:
            app.command(rich_help_panel=panel)(command)
    return app


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        say(f"ccetl {version('ccetl')}")
        raise Exit


def _before_any_command(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print ccetl's version.")] = False,
) -> None:
    """Only carries the flag."""


def run() -> None:
    if os.name == "nt":
        windows.report_closed_pipes()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    for name in {"SIGTERM", "SIGHUP"}.intersection(dir(signal)):
        if signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:  # As under nohup, one may be ignored.
            signal.signal(getattr(signal, name), _end_in_order)
    try:
        _run_app()
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python would flush again on the way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt as interrupt:
        complain(message_of(interrupt))
        sys.exit(_INTERRUPTED)
    except (CcetlError, OSError, MemoryError) as error:
        complain(message_of(error))
        sys.exit(error.exit_code if isinstance(error, CcetlError) else 1)


def _end_in_order(number: int, frame: object) -> None:
    """Temporary folders can hold whole conversations, and are deleted on the way out."""
    sys.exit(128 + number)


def _run_app() -> None:
    command = get_command(make_app(next(iter(sys.argv[1:]), None)))
    if os.name == "nt":
        windows.expand_paths_of(command)
    try:
        command(prog_name="ccetl", windows_expand_args=False)
    except SystemExit as ending:
        # Typer turns these two into bare exit codes.
        if ending.code == _INTERRUPTED:
            raise KeyboardInterrupt from None
        if isinstance(ending.__context__, BrokenPipeError):
            raise BrokenPipeError from None
        sys.stdout.flush()
        raise
