"""`ccetl dashboard`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ccetl.base.errors import UsageError
from ccetl.cli.options import FromOption, WarehouseOption, opener, with_filters
from ccetl.cli.output.terminal import say, size_in_words, warn
from ccetl.model.query.filters import Filters


@with_filters
def dashboard(
    file: Annotated[Path, Argument(help="Where to write the page. An earlier page there is replaced.")],
    *,
    should_open: Annotated[bool, Option("--open", help="Show the page in your browser.")] = False,
    is_untitled: Annotated[
        bool, Option("--no-titles", help="Leave out sessions' titles, which quote prompts.")
    ] = False,
    filters: Filters,
    exports: FromOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Write one HTML page that works offline: what it cost, why, and what to change.

    It holds sessions' titles and folders' paths, and no other text of a conversation.

    Example: ccetl dashboard usage.html --since 30d --open
    """
    import webbrowser

    from ccetl.answers.dashboard.page import make_page

    file = Path(os.path.expanduser(file))
    _check_target(file)
    page = make_page(opener(warehouse, exports), filters, with_titles=not is_untitled)
    file.parent.mkdir(parents=True, exist_ok=True)
    size = file.write_bytes(page.html.encode())
    say(f"Wrote {file} ({size_in_words(size)}).")
    if page.nothing:
        warn(page.nothing)
    if should_open and not webbrowser.open(file.resolve().as_uri()):
        warn("No browser was found. Open the file yourself.")


def _check_target(file: Path) -> None:
    if file.is_dir():
        raise UsageError(f"{file} is a folder. Name a file, such as {file / 'dashboard.html'}.")
    if file.is_file() and file.stat().st_size and file.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{file} exists and is no HTML page, so it was left alone. Name a file that ends in .html.")
