"""`ccetl subagents`."""

from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ccetl.base.wording import counted
from ccetl.cli import options
from ccetl.cli.output.cells import minute
from ccetl.cli.output.layout import hanging, one_line, screen_width, start_of
from ccetl.cli.output.rows import Format, print_rows
from ccetl.cli.output.terminal import note, say
from ccetl.cli.output.totals import cost_in_words
from ccetl.model.query.filters import Filters

if TYPE_CHECKING:
    from ccetl.answers.recall.agent_tree import Agent

_TOKEN_COLUMNS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
_COLUMNS = (
    *("project", "session_id", "agent_id", "parent_agent_id", "depth", "ts", "agent_type", "description", "status"),
    *("delivery", "delivered_to", "returned_early", *_TOKEN_COLUMNS, "cost_usd", "unpriced_calls", "report"),
    "is_logged",
)


@options.with_filters
def subagents(
    session: Annotated[
        str | None, Argument(help="A session id, or its start. A subagent's id prints that one's report in full.")
    ] = None,
    lost: Annotated[
        bool, Option("--lost", help="Print in full the reports that never reached their caller, and no others.")
    ] = False,
    *,
    filters: Filters,
    output: options.FormatOption = Format.TABLE,
    warehouse: options.WarehouseOption = None,
) -> None:
    """Print the tree of subagents, or recover their lost reports.

    Example: ccetl subagents --lost
    """
    from ccetl.answers.recall.agent_tree import agents_in, select

    with options.open_database(warehouse, filters) as database:
        selection = select(database, session)
        agents = agents_in(database, selection, only_lost=lost)
    if output is not Format.TABLE:
        print_rows(_COLUMNS, ([agent[name] for name in _COLUMNS] for _, agent in agents), output)
    elif agents:
        _print_tree(agents, in_full=lost or selection.agent_id is not None)
    else:
        note("No lost reports." if lost else "No subagents.")


def _print_tree(agents: list[tuple[int, "Agent"]], *, in_full: bool) -> None:
    width = screen_width()
    sessions = groupby(agents, lambda placed: (placed[1]["session_id"], placed[1]["project"]))
    for number, ((session_id, project), members) in enumerate(sessions):
        say(("\n" if number else "") + hanging("Session ", session_id + (f" in {project}" if project else ""), width))
        for level, agent in members:
            margin = "    " * level
            about = ": ".join(filter(None, [agent["agent_type"], agent["description"]]))
            say(hanging(f"{margin}- ", one_line(f"{agent['agent_id']} {about}"), width))
            say(hanging(f"{margin}  ", _facts(agent), width))
            if agent["report"] and in_full:
                say(f"\n{agent['report']}\n")
            elif agent["report"]:
                say(f"{margin}  > {start_of(agent['report'], max(width - len(margin) - 4, 20))}")


def _facts(agent: "Agent") -> str:
    deliveries = {
        "misdelivered": f"misdelivered to {agent['delivered_to']}",
        "unknown": "delivery unknown",
        "unfinished": None,
    }
    facts = [
        minute(agent["ts"]),
        agent["status"],
        deliveries.get(agent["delivery"], agent["delivery"]),
        "returned early" if agent["returned_early"] else None,
    ]
    return ", ".join([*filter(None, facts), _spending(agent)])


def _spending(agent: "Agent") -> str:
    if agent["own_session_id"]:
        return f"its tokens are in session {agent['own_session_id']}"
    if not agent["is_logged"]:
        return "left no log, so its tokens and cost are unknown"
    tokens = counted(sum(agent[name] for name in _TOKEN_COLUMNS), "token")
    return f"{tokens}, {'no price' if agent['cost_usd'] is None else cost_in_words(agent)}"
