"""Finds literal words, in any case, in what was said, sent to tools, received from them, or written about a session."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from ccetl.base.errors import UsageError
from ccetl.base.sql_files import sql_text
from ccetl.model.query.database import Database
from ccetl.model.query.engine import streamed
from ccetl.model.query.filters import require_utf8
from ccetl.model.query.quoting import literal

_KINDS = {
    "prompts": ("prompt", "slash_command", "shell_command"),
    "answers": ("answer",),
    "thinking": ("thinking",),
    "tools": ("tool_input", "tool_result", "saved_output"),
    "titles": ("title", "recap"),
}
_MOST_WORDS, _MOST_CHARACTERS = 50, 2000


class Hit(NamedTuple):
    ts: datetime | None
    source: str
    project: str | None
    session_id: str | None
    agent_id: str | None
    kind: str
    tool_name: str | None
    file_id: int
    byte_offset: int | None
    position: int | None
    text_before: str
    matched: str
    text_after: str


class SessionHits(NamedTuple):
    session_id: str | None
    title: str | None
    project: str | None
    ts: datetime | None  # Of its latest hit.
    hits: int
    score: float
    text_before: str
    matched: str
    text_after: str


@dataclass(frozen=True)
class Search:
    """A block must hold every one of `words`, each of which can be a phrase."""

    words: Sequence[str]
    kinds: Sequence[str] = ()

    def __post_init__(self) -> None:
        require_utf8(*self.words)
        if not all(word.strip() for word in self.words):
            raise UsageError("The text to search for is empty.")
        if len(self.words) > _MOST_WORDS:
            raise UsageError(f"A search takes up to {_MOST_WORDS} words. Put a phrase in quotes, or use fewer.")
        if sum(map(len, self.words)) > _MOST_CHARACTERS:
            raise UsageError(
                f"The text to search for is longer than {_MOST_CHARACTERS:,} characters. Use a part of it."
            )
        self._block_kinds()

    def hits(self, database: Database, limit: int | None) -> Iterator[Hit]:
        """One for each block, newest first."""
        order = "ts desc nulls last, session_id desc, position desc, block_index desc, kind, byte_offset, text[:200]"
        return map(Hit._make, self._rows(database, "from hits", Hit._fields, order, limit))

    def sessions(self, database: Database, limit: int | None) -> Iterator[SessionHits]:
        order = "score desc, ts desc nulls last, session_id"
        return map(SessionHits._make, self._rows(database, _sql("ranked_sessions"), SessionHits._fields, order, limit))

    def _rows(
        self, database: Database, rows: str, columns: Sequence[str], order: str, limit: int | None
    ) -> Iterator[tuple[object, ...]]:
        database.connection.execute(";".join(f"create macro {name} as {body}" for name, body in self._macros().items()))
        chosen = f"from ({rows}) order by {order} limit {limit}" if limit else rows
        steps = f"hits as ({_sql('hits')}), chosen as ({chosen}), snippets as ({_sql('snippets')})"
        return streamed(database.execute(f"with {steps} select {', '.join(columns)} from snippets order by {order}"))

    def _macros(self) -> dict[str, str]:
        """DuckDB compiles a pattern once only if it is a constant."""
        rarest_first = sorted(self.words, key=len, reverse=True)
        spellings = [_pattern(word, json.dumps(word, ensure_ascii=False)[1:-1]) for word in rarest_first]
        first, kinds = _pattern(self.words[0]), self._block_kinds()
        return {
            "may_match(text)": _all_found(spellings),
            "has_every_word(text)": _all_found([_pattern(word) for word in rarest_first]),
            "first_word(text)": f"regexp_extract(text, {literal(first)})",
            "up_to_first_word(text)": f"regexp_extract(text, {literal('(?s)^.*?' + first)})",
            "is_wanted(kind)": f"kind in ({', '.join(map(literal, kinds))})" if kinds else "true",
        }

    def _block_kinds(self) -> list[str]:
        kinds: list[str] = []
        for typed in self.kinds:
            if not (named := _KINDS.get(typed.lower()) or _KINDS.get(f"{typed.lower()}s")):
                raise UsageError(f"--kind takes {', '.join(_KINDS)}, and not '{typed}'.")
            kinds += named
        return kinds


def _pattern(*spellings: str) -> str:
    return f"(?i:{'|'.join(map(re.escape, dict.fromkeys(spellings)))})"


def _all_found(patterns: list[str]) -> str:
    return " and ".join(f"regexp_matches(text, {literal(pattern)})" for pattern in patterns)


def _sql(name: str) -> str:
    return sql_text(f"commands/search/{name}")
