"""`ccetl dashboard`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ccetl.base.errors import UsageError
from ccetl.base.wording import masked_in_words
from ccetl.cli.options import FromOption, WarehouseOption, opener, with_filters
from ccetl.cli.output.terminal import say, size_in_words, warn
from ccetl.model.query.filters import Filters
from ccetl.store.folder import WarehouseFolder


@with_filters
def dashboard(
    file: Annotated[Path, Argument(help="Where to write the page. An earlier page there is replaced.")],
    *,
    should_open: Annotated[bool, Option("--open", help="Show the page in your browser.")] = False,
    with_text: Annotated[
        bool, Option("--with-text", help="Add sessions' titles and full paths, in a file that only you can read.")
    ] = False,
    is_untitled: Annotated[bool, Option("--no-titles", help="Leave out the titles even with --with-text.")] = False,
    filters: Filters,
    exports: FromOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Write one HTML page that works offline: what it cost, why, and what to change.

    It holds no more than an export does: no title, prompt or full path.

    Example: ccetl dashboard usage.html --since 30d --open
    """
    import webbrowser

    from ccetl.answers.dashboard.page import added_by_text, make_page
    from ccetl.share.written import remember, write_whole

    file = Path(os.path.expanduser(file))
    _check_target(file)
    page = make_page(opener(warehouse, exports), filters, with_text=with_text, with_titles=not is_untitled)
    file.parent.mkdir(parents=True, exist_ok=True)
    content = page.html.encode()
    if with_text:
        remember(WarehouseFolder.at(warehouse), "pages", str(file.resolve()), warn)
    if file.exists() and not file.is_file():  # Such as /dev/stdout.
        file.write_bytes(content)
    else:
        write_whole(file.resolve(), content, is_private=with_text)
    say(f"Wrote {file} ({size_in_words(len(content))}).")
    if with_text:
        say(f"It holds private text: {added_by_text(with_titles=not is_untitled)}. Only you can open the file.")
        say(masked_in_words(page.masked_secrets))
    if page.nothing:
        warn(page.nothing)
    if should_open and not webbrowser.open(file.resolve().as_uri()):
        warn("No browser was found. Open the file yourself.")


def _check_target(file: Path) -> None:
    if file.is_dir():
        raise UsageError(f"{file} is a folder. Name a file, such as {file / 'dashboard.html'}.")
    if file.is_file() and file.stat().st_size and file.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{file} exists and is no HTML page, so it was left alone. Name a file that ends in .html.")
