"""Long text, through the user's pager where there is a terminal."""

import os
import shutil
import sys

from ccetl.cli.output.terminal import inert, say


def page(text: str) -> None:
    columns, rows = shutil.get_terminal_size()
    command = os.environ.get("PAGER", "less" if shutil.which("less") else "more").strip()
    is_long = sys.stdout.isatty() and sum(len(line) // columns + 1 for line in text.split("\n")) >= rows
    if is_long and command and (shutil.which(command) or shutil.which(command.split()[0].strip("\"'"))):
        from pydoc import pipepager

        sys.stdout.flush()
        pipepager(inert(text) + "\n", command)
    else:
        say(text)
