"""`ccetl explain`."""

from typing import Annotated

from typer import Argument

from ccetl.answers.insight.session_command import session_command
from ccetl.base.errors import UsageError
from ccetl.cli import options
from ccetl.cli.output.page import PageFormat, page_for
from ccetl.model.query.filters import Filters


@options.with_filters
def explain(
    session_id: Annotated[
        str | None, Argument(metavar="[SESSION]", help="A session id, or its start. With none, a period.")
    ] = None,
    *,
    filters: Filters,
    output: options.PageFormatOption = PageFormat.TABLE,
    exports: options.FromOption = None,
    warehouse: options.WarehouseOption = None,
) -> None:
    """Say where the money went, and why that differs from the period before.

    The period is by default the last seven days that have calls, or the whole session.

    Example: ccetl explain --since this-month
    """
    from ccetl.answers.insight import explanation
    from ccetl.cli.output.explanation import print_explanation
    from ccetl.cli.output.findings import print_json

    if session_id is not None:
        if "session" in filters:
            raise UsageError("Give the session once, with or without --session.")
        filters["session"] = session_id
    found = explanation.explain(options.opener(warehouse, exports), filters, is_shared=output is PageFormat.MARKDOWN)
    unusual = warehouse if options.is_typed(warehouse) else None
    for session in found.sessions:
        session["command"] = session_command(session["session_id"], unusual, exports) if session["session_id"] else ""
    if output is PageFormat.JSON:
        print_json(found)
    else:
        print_explanation(found, page_for(output))
