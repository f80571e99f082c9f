"""Prints text that came from logs, paths or users, so that a terminal shows it and never obeys it."""

import re
import sys

from ccetl.base.wording import counted

_LINES_SHOWN = 20

# Control codes but tab and newline, and the marks that reverse the direction of text.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def say(text: str = "") -> None:
    sys.stdout.write(inert(text) + "\n")


def note(text: str) -> None:
    """A remark on the output, which follows it but stays out of a pipe."""
    sys.stdout.flush()
    sys.stderr.write(inert(text) + "\n")


def warn(text: str) -> None:
    sys.stderr.write(f"Warning: {inert(text)}\n")


def complain(text: str) -> None:
    sys.stderr.write(f"Error: {inert(text)}\n")


def size_in_words(size: float) -> str:
    for unit in ("bytes", "kB", "MB"):
        if size < 1000:
            return f"{size:.{0 if unit == 'bytes' else 1}f} {unit}"
        size /= 1000
    return f"{size:,.2f} GB"


def files_in_words(size: int, files: int) -> str:
    return f"{size_in_words(size)} of {counted(files, 'file')}"


def say_some(lines: list[str]) -> None:
    for line in lines[:_LINES_SHOWN]:
        say(line)
    if len(lines) > _LINES_SHOWN:
        say(f"... and {len(lines) - _LINES_SHOWN:,} more.")


def fail_on(errors: list[str]) -> None:
    for error in errors:
        complain(error)
    if errors:
        raise SystemExit(1)
