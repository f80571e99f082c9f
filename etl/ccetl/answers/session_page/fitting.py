"""Makes the longest sessions fit a page that a browser can open."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ccetl.answers.recall.conversation import Entry, Placed, gap

MOST_DETAIL = 8_000_000  # Characters of tool calls, tool results, thinking and the client's asides.
MOST_PROSE = 8_000_000  # Characters of prompts and answers.
MOST_ENTRIES = 30_000
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_PROSE = ("prompt", "answer", "plan", "agent_prompt", "agent_message")


def fitted(entries: Sequence[Placed]) -> list[Placed]:
    """The longest texts are cut first, all to one length, and say so. A terminal's colour codes are left out."""
    entries = list(_fewer(entries)) if len(entries) > MOST_ENTRIES else entries
    prose = [entry for _, entry in entries if entry.kind in _PROSE]
    details = [entry for _, entry in entries if entry.kind not in _PROSE]
    limits = _fair_share(_lengths(prose), MOST_PROSE), _fair_share(_lengths(details), MOST_DETAIL)
    return [(depth, _cut(entry, limits[entry.kind not in _PROSE])) for depth, entry in entries]


def _lengths(entries: Iterable[Entry]) -> list[int]:
    return [len(text) for entry in entries for text in (entry.text, entry.diff or entry.input) if text]


def _fair_share(sizes: Sequence[int], room: int) -> int | None:
    """The largest size to which the larger ones can be cut so that all fit. None if they fit as they are."""
    for done, size in enumerate(sorted(sizes)):
        if size * (len(sizes) - done) > room:
            return room // (len(sizes) - done)
        room -= size
    return None


def _cut(entry: Entry, limit: int | None) -> Entry:
    def cut(text: str | None) -> str | None:
        text = text and _COLOUR.sub("", text)
        if limit is None or text is None or len(text) <= limit + 100:
            return text
        return f"{text[:limit]}\n[Cut to keep the page small: {len(text) - limit:,} more characters]"

    return entry._replace(text=cut(entry.text), input=cut(entry.input), diff=cut(entry.diff))


def _fewer(entries: Sequence[Placed]) -> Iterator[Placed]:
    """Leaves out the middle of the longest stretches of work. Prompts and the starts of subagents part those."""
    runs = [
        list(run)
        for _, run in groupby(entries, lambda it: (it[1].agent_id, it[1].turn_number, it[1].kind == "subagent"))
    ]
    most = _fair_share([len(run) for run in runs], MOST_ENTRIES) or 0
    ends = max(most // 2, 1)
    for run in runs:
        if len(run) <= 2 * ends + 1:
            yield from run
        else:
            yield from (*run[:ends], (run[0][0], gap([entry for _, entry in run[ends:-ends]])), *run[-ends:])
