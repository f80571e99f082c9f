"""`ccetl views`."""

from collections.abc import Iterable
from itertools import groupby
from typing import Annotated

from typer import Argument

from ccetl.base.errors import CcetlError
from ccetl.cli.options import FormatOption, WarehouseOption, open_database
from ccetl.cli.output.layout import hanging, pad, screen_width, width_of
from ccetl.cli.output.rows import Format, print_rows
from ccetl.cli.output.terminal import say, warn
from ccetl.model.query.library import View, all_views, own_views, public_view, shipped_views
from ccetl.model.query.quoting import identifier
from ccetl.store.folder import WarehouseFolder


def views(
    name: Annotated[str | None, Argument(help="A view. With none, they are all listed.")] = None,
    output: FormatOption = Format.TABLE,
    warehouse: WarehouseOption = None,
) -> None:
    """List the views by subject, or show one's columns and SQL.

    Example: ccetl views daily_usage
    """
    home = WarehouseFolder.at(warehouse)
    library = all_views(home.own_views)
    if name is None:
        _print_list([view for view in library.values() if view.is_public], output)
        _check_own(home, own_views(home.own_views).values())
        return
    view = public_view(library, name)
    columns = view.columns | _check_own(home, [view] if view.is_own else [])
    if output is Format.TABLE:
        _print_view(view, columns)
    else:
        print_rows(["column", "description"], columns.items(), output)


def _print_list(listed: list[View], output: Format) -> None:
    listed.sort(key=lambda view: (view.is_own, view.subject != "entities", view.subject, view.name))
    if output is not Format.TABLE:
        print_rows(["subject", "name", "question"], [(v.subject, v.name, v.question) for v in listed], output)
        return
    for subject, members in groupby(listed, lambda view: view.subject):
        say(subject.capitalize())
        _print_terms({view.name: view.question for view in members})
        say()
    say("`ccetl views NAME` explains one, and `ccetl report NAME` prints it.")


def _print_view(view: View, columns: dict[str, str]) -> None:
    say(view.name)
    for paragraph in (view.description, view.grain and f"Grain: {view.grain}"):
        if paragraph:
            say("\n" + hanging("", paragraph, screen_width()))
    say("\nColumns")
    _print_terms(columns)
    say(f"\nSQL\n{view.sql}")


def _print_terms(terms: dict[str, str]) -> None:
    term_width = max(map(width_of, terms), default=0)
    for term, meaning in terms.items():
        say(hanging(f"  {pad(term, term_width)}  ", meaning, screen_width()))


def _check_own(home: WarehouseFolder, own: Iterable[View]) -> dict[str, str]:
    """Warns of each broken view. Returns the real columns of the others, since a header is optional."""
    columns: dict[str, str] = {}
    if not (own := list(own)) or not home.generation_folders():
        return columns
    with open_database(home.root, with_own_views=True) as database:
        for view in own:
            if view.name in shipped_views():
                warn(f"{view.path} hides the shipped view of that name.")
            try:
                described = database.execute(f"from {identifier(view.name)} limit 0").description
            except CcetlError as error:
                warn(str(error))
            else:
                columns |= {column[0]: view.columns.get(column[0], "") for column in described}
    return columns
