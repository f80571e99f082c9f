"""`ccetl views`."""

from collections.abc import Iterable
from itertools import groupby
from typing import Annotated

from typer import Argument, Option

from ccetl.base.errors import CcetlError
from ccetl.base.wording import first_few
from ccetl.cli.options import FormatOption, WarehouseOption, open_database
from ccetl.cli.output.layout import clip, hanging, pad, screen_width, width_of
from ccetl.cli.output.rows import Format, print_rows
from ccetl.cli.output.terminal import say, warn
from ccetl.model.query.library import View, all_views, own_views, public_view, shipped_views, view_named
from ccetl.model.query.quoting import identifier
from ccetl.store.folder import WarehouseFolder

# What most people want, in the order that they come to want it.
_FIRST = {
    "Tables": "usage sessions turns messages tool_calls subagents",
    "Cost": "daily_usage monthly_usage cost_by_model cost_by_repository cost_by_session cost_by_pull_request advice",
    "Cache and limits": "cache_by_day cache_miss_causes peak_context limit_windows",
    "Work": "time_by_activity tool_frequency tool_errors denials bash_programs file_versions",
    "Logs": "load_health",
}


def views(
    word: Annotated[
        str | None, Argument(help="A view to explain, or a word to look for in names, questions and columns.")
    ] = None,
    is_all: Annotated[bool, Option("--all", help="List every view, and not only those that most people want.")] = False,
    output: FormatOption = Format.TABLE,
    warehouse: WarehouseOption = None,
) -> None:
    """List the views, search them, or show one's columns and SQL.

    Example: ccetl views hook
    """
    home = WarehouseFolder.at(warehouse)
    library = {name: view for name, view in all_views(home.own_views).items() if view.is_public}
    if word is None:
        if is_all or output is not Format.TABLE:
            _print_list(library.values(), output)
        else:
            _print_first(library)
        _check_own(home, own_views(home.own_views).values())
    elif not view_named(library, word) and (found := _search(library, word)):
        _print_list(found, output, word)
    else:
        view = public_view(library, word)
        columns = view.columns | _check_own(home, [view] if view.is_own else [])
        if output is Format.TABLE:
            _print_view(view, columns)
        else:
            print_rows(["column", "description"], columns.items(), output)


def _search(library: dict[str, View], word: str) -> list[View]:
    texts = {view: " ".join([view.name, view.question, *view.columns]).lower() for view in library.values()}
    return [view for view, text in texts.items() if all(part in text for part in word.lower().split())]


def _print_first(library: dict[str, View]) -> None:
    groups = {title: [library[name] for name in names.split()] for title, names in _FIRST.items()}
    groups["Own"] = [view for view in library.values() if view.is_own]
    name_width = max(width_of(view.name) for members in groups.values() for view in members)
    for title, members in groups.items():
        for line in [title] * bool(members) + [f"  {pad(view.name, name_width)}  {view.question}" for view in members]:
            say(clip(line, screen_width()))
    say("\n`ccetl report --by NAMES` gives any total, and `ccetl report VIEW` a view.")
    say(f"`ccetl views WORD` explains a view or searches all {len(library)}. --all lists them.")


def _print_list(members: Iterable[View], output: Format, word: str = "") -> None:
    listed = sorted(members, key=lambda view: (view.is_own, view.subject != "entities", view.subject, view.name))
    if output is not Format.TABLE:
        print_rows(["subject", "name", "question"], [(v.subject, v.name, v.question) for v in listed], output)
        return
    for subject, of_subject in groupby(listed, lambda view: view.subject):
        say(subject.capitalize())
        _print_terms({view.name: view.question + _columns_with(word.lower(), view) for view in of_subject})
        say()
    say("`ccetl views NAME` explains one, and `ccetl report NAME` prints it.")


def _columns_with(word: str, view: View) -> str:
    columns = [name for name in view.columns if word and word in name]
    return f" ({first_few(columns, 3)})" if columns else ""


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
