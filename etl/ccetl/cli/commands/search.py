"""`ccetl search`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ccetl.base.wording import counted
from ccetl.cli.options import FormatOption, LimitOption, WarehouseOption, listed, open_database, with_filters
from ccetl.cli.output.cells import minute
from ccetl.cli.output.layout import clip, clip_start, one_line, screen_width, width_of
from ccetl.cli.output.rows import Format, print_rows
from ccetl.cli.output.terminal import note, say
from ccetl.model.query.filters import Filters

if TYPE_CHECKING:
    from ccetl.answers.recall.search import Hit, SessionHits

_SCREEN_ROWS = 50
_SNIPPET_PARTS = 3  # The last fields of a row.


@with_filters
def search(
    words: Annotated[
        list[str],
        Argument(help="Words, in any case and order. Quote a phrase. Put -- before a word that starts with a dash."),
    ],
    *,
    kinds: Annotated[
        list[str] | None, Option("--kind", metavar="KIND", help="Only prompts, answers, thinking, tools or titles.")
    ] = None,
    by_session: Annotated[bool, Option("--sessions", help="One row for each session, the best first.")] = False,
    filters: Filters,
    limit: LimitOption = None,
    output: FormatOption = Format.TABLE,
    warehouse: WarehouseOption = None,
) -> None:
    """Find words in prompts, answers, tool inputs and results, titles and recaps.

    The newest come first. On screen it stops at 50 unless --limit is given.

    Example: ccetl search retry webhook --sessions --since 8w
    """
    from ccetl.answers.recall.search import Hit, Search, SessionHits

    asked = Search(words, listed(kinds))
    most = limit or (_SCREEN_ROWS if output is Format.TABLE else None)
    wanted = most and most + 1  # One more shows whether there are more.
    with open_database(warehouse, filters) as database:
        rows: Iterator[Hit | SessionHits]
        rows = asked.sessions(database, wanted) if by_session else asked.hits(database, wanted)
        first: Iterator[Hit | SessionHits] = islice(rows, most)
        if output is not Format.TABLE:
            names = (SessionHits if by_session else Hit)._fields[:-_SNIPPET_PARTS]
            print_rows([*names, "snippet"], map(_with_snippet, first), output)
            return
        shown, width = list(first), screen_width()
        for row in shown:
            for heading in _about_session(row) if isinstance(row, SessionHits) else [_about_hit(row)]:
                say(heading if isinstance(row, Hit) else clip(heading, width))  # A position is to be copied.
            say(f"  {_snippet(row, width - 2)}")
        if not shown:
            note("No match.")
        elif next(rows, None):
            which = "best" if by_session else "newest"
            note(f"These are the {which} {most:,}. Give --limit, a filter, or --format csv for all.")


def _with_snippet(row: "Hit | SessionHits") -> list[object]:
    return [*row[:-_SNIPPET_PARTS], row.text_before + row.matched + row.text_after]


def _about_hit(hit: "Hit") -> str:
    kind = f"{hit.tool_name} input" if hit.tool_name else hit.kind.replace("_", " ")
    return _place(hit, hit.agent_id, kind) + ("" if hit.position is None else f"  --at {hit.position}")


def _about_session(session: "SessionHits") -> list[str]:
    return [_place(session, None, counted(session.hits, "hit")), f"  {one_line(session.title or '(no title)')}"]


def _place(row: "Hit | SessionHits", agent_id: str | None, what: str) -> str:
    thread = (row.session_id or "")[:8] + (f" agent {agent_id[:8]}" if agent_id else "")
    folder = PureWindowsPath(row.project or "").name  # It splits at either kind of slash.
    return "  ".join(one_line(part) for part in (minute(row.ts), thread, what, folder) if part)


def _snippet(row: "Hit | SessionHits", width: int) -> str:
    before, matched, after = map(one_line, (row.text_before.lstrip(), row.matched, row.text_after.rstrip()))
    room = width - width_of(matched)
    before = clip_start(before, max(room // 3, room - width_of(after), 1))
    return clip(before + matched + after, width)
