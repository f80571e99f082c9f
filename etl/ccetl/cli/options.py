"""The flags that commands share, so that each means the same everywhere."""

import os
from collections.abc import Callable
from functools import cache, partial, wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ccetl.base.errors import Warn
from ccetl.cli.output.page import PageFormat
from ccetl.cli.output.progress import progress_bar
from ccetl.cli.output.rows import Format
from ccetl.cli.output.terminal import note, warn
from ccetl.model.query.filters import WHEN, Filters
from ccetl.store.folder import WarehouseFolder
from ccetl.store.location import root_at

if TYPE_CHECKING:
    from ccetl.model.query.database import Database

Command = Callable[..., None]

WarehouseOption = Annotated[
    Path | None,
    Option(
        "--warehouse",
        envvar="CCETL_WAREHOUSE",
        metavar="DIR",
        help="The warehouse. By default it is in the platform's data folder.",
    ),
]
FromOption = Annotated[
    str | None,
    Option("--from", metavar="EXPORTS", help="Read a folder or bucket of exports, in place of the warehouse."),
]
NoSyncOption = Annotated[
    bool, Option("--no-sync", envvar="CCETL_NO_SYNC", help="Answer from what is stored, and load nothing first.")
]
FormatOption = Annotated[Format, Option("--format", case_sensitive=False, help="How to print the rows.")]
PageFormatOption = Annotated[PageFormat, Option("--format", case_sensitive=False, help="How to print it.")]
LimitOption = Annotated[int | None, Option("--limit", min=1, metavar="N", help="Print at most this many rows.")]
JsonOption = Annotated[bool, Option("--json", help="Print one JSON object.")]
LabelOption = Annotated[
    str | None,
    Option("--label", metavar="NAME", help="What an export's source column says, in place of the host name."),
]
TimezoneOption = Annotated[
    str | None,
    Option(
        "--timezone", metavar="ZONE", help="Where days begin, such as Asia/Tokyo. By default config.toml's, else local."
    ),
]


def _filter(flag: str, metavar: str, description: str) -> Any:
    return Option(flag, metavar=metavar, help=description, rich_help_panel="Filters")


ProjectOption = Annotated[str | None, _filter("--project", "PATH", "A project's full path, or its folder's name.")]
SessionOption = Annotated[str | None, _filter("--session", "ID", "A session id, or its start.")]
# One for each key of `Filters`.
_FILTER_FLAGS = {
    "since": Annotated[str | None, _filter("--since", "WHEN", WHEN)],
    "until": Annotated[
        str | None, _filter("--until", "WHEN", "As --since. A day, week, month or year is included whole.")
    ],
    "project": ProjectOption,
    "repository": Annotated[
        str | None, _filter("--repository", "NAME", "A repository as cost_by_repository names it, or its last part.")
    ],
    "session": SessionOption,
    "source": Annotated[str | None, _filter("--source", "LABEL", "The machine that the logs are from.")],
    "client": Annotated[str | None, _filter("--client", "NAME", "One of those in `ccetl report clients`.")],
    "timezone": TimezoneOption,
}


def with_filters(command: Command) -> Command:
    """Gives a command every filter's flag, and hands it those that were given as its parameter `filters`.

    A filter whose name the command uses for a parameter of its own is left out.
    """
    own = signature(command).parameters
    flags = {
        name: Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _FILTER_FLAGS.items()
        if name not in own
    }
    parameters = [*(parameter for name, parameter in own.items() if name != "filters"), *flags.values()]

    @wraps(command)
    def gathering(**given: Any) -> None:
        filters = {name: value for name in flags if (value := given.pop(name)) is not None}
        command(**given, filters=filters)

    return _with_parameters(gathering, signature(command).replace(parameters=parameters))


def load_new(root: Path | None) -> None:
    from ccetl.jobs.catching_up import catch_up

    with progress_bar("Loading") as on_progress:
        catch_up(WarehouseFolder.at(root), warn, note, on_progress)


def loading_first(command: Command) -> Command:
    """Makes a command a question: it loads what is new before it runs, unless it reads exports or gets --no-sync."""
    own = signature(command)
    flag = Parameter("no_sync", Parameter.KEYWORD_ONLY, default=False, annotation=NoSyncOption)

    @wraps(command)
    def asking(*, no_sync: bool, **given: Any) -> None:
        if not no_sync and given.get("exports") is None:
            load_new(given["warehouse"])
        command(**given)

    return _with_parameters(asking, own.replace(parameters=[*own.parameters.values(), flag]))


def _with_parameters(wrapper: Command, wanted: Signature) -> Command:
    wrapper.__signature__ = wanted  # type: ignore[attr-defined]
    wrapper.__annotations__ = {name: parameter.annotation for name, parameter in wanted.parameters.items()}
    return wrapper


def listed(values: list[str] | None) -> list[str]:
    """The values of a flag that can be repeated, or given several that are parted by commas."""
    return [name.strip() for names in values or () for name in names.split(",") if name.strip()]


def is_typed(root: Path | None) -> bool:
    """Whether this is another warehouse than a command with no --warehouse would open."""
    return root_at(root) != root_at(os.environ.get("CCETL_WAREHOUSE"))


def opener(root: Path | None, exports: str | None) -> Callable[[Filters], "Database"]:
    """For a command that looks at several periods, and should give each warning once."""
    return partial(open_database, root, exports=exports, warn=cache(warn))


def open_database(
    root: Path | None,
    filters: Filters | None = None,
    exports: str | None = None,
    warn: Warn = warn,
    *,
    with_own_views: bool = False,
    only_spending: bool = False,
) -> "Database":
    from ccetl.model.query.library import all_views

    warehouse = WarehouseFolder.at(root)
    views = all_views(warehouse.own_views) if with_own_views else None
    if exports is not None:
        from ccetl.share.team.database import TeamDatabase

        if is_typed(root) and not warehouse.root.exists():
            warn(f"There is no {warehouse.root}, so no prices or aliases of yours apply.")
        return TeamDatabase(exports, warehouse, filters or {}, warn, views, only_spending=only_spending)
    from ccetl.jobs import reading

    return reading.open_database(warehouse, filters or {}, warn, views, only_spending=only_spending)
