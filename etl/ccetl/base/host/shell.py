"""Writes a command for a person to copy into this platform's shell."""

import os
import re
import shlex


def command_line(words: list[str], variables: dict[str, str] | None = None) -> str:
    """For a POSIX shell, or on Windows for PowerShell."""
    settings = (variables or {}).items()
    if os.name == "nt":
        return " ".join([*(f"$env:{name} = {_quoted(value)};" for name, value in settings), *map(_word, words)])
    return " ".join([*(f"{name}={shlex.quote(value)}" for name, value in settings), shlex.join(words)])


def _word(text: str) -> str:
    return text if re.fullmatch(r"[\w-]+", text, re.ASCII) else _quoted(text)


def _quoted(text: str) -> str:
    """PowerShell also ends a text at a curly quote."""
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"
