"""`ccetl shipped`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ccetl.cli import options
from ccetl.cli.output.page import PageFormat, page_for
from ccetl.cli.output.progress import progress_bar
from ccetl.model.query.filters import Filters


@options.with_filters
def shipped(
    *,
    git: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="A clone to read, bare or not, for a folder that has moved. Repeat it for more."),
    ] = None,
    filters: Filters,
    limit: options.LimitOption = None,
    output: options.PageFormatOption = PageFormat.TABLE,
    warehouse: options.WarehouseOption = None,
) -> None:
    """Say what the money bought: what was merged, what is on a branch, and how much of the code was kept.

    It reads each project's git repository, and changes nothing there. A table stops at 15 rows unless --limit is given.

    Example: ccetl shipped --since this-month
    """
    from ccetl.answers.shipped import answer
    from ccetl.cli.output.findings import print_json
    from ccetl.cli.output.shipped import print_shipped

    is_shared = output is PageFormat.MARKDOWN
    with progress_bar("Reading git", counts_bytes=False) as on_progress:
        found = answer.shipped(options.opener(warehouse, None), filters, git or (), on_progress, is_shared=is_shared)
    if output is PageFormat.JSON:
        found.commits, found.pull_requests = found.commits[:limit], found.pull_requests[:limit]
        print_json(found)
        return
    print_shipped(found, page_for(output), limit)
