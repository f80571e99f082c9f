"""Takes the secrets out of a database's text beneath its views, before any of them cuts or rewrites it."""

import re
from collections.abc import Iterable

from ccetl.archive.secrets.scanner import hits_in
from ccetl.archive.secrets.search import find_secrets
from ccetl.archive.secrets.spellings import SHORTEST_CUT, base64_lines, can_be_cut, spellings
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.base.sql_files import sql_text
from ccetl.model.query.database import Database
from ccetl.model.query.engine import streamed
from ccetl.store.masks import SHORTEST, TOKEN_CHARS

_TITLE = 100
STAND_IN = "[secret]"


def hide_secrets(database: Database, session_id: str | None = None) -> int:
    """Returns how many there are, in one session or in all that the filters leave."""
    secrets = _in_exports(database) if database.exports else _in_warehouse(database, session_id)
    if forms := spellings(part for texts in secrets for text in texts for part in _lines_of(text)):
        database.replace_in_text(_any_of(forms), STAND_IN)
    return len(secrets)


def _in_warehouse(database: Database, session_id: str | None) -> list[set[str]]:
    rows = database.rows(sql_text("commands/secrets/files"), {"session_id": session_id})
    stored = StoredBytes(database.warehouse.generation())
    secrets = find_secrets(stored, stored.cursors.keys() & {row["file_id"] for row in rows}, key="")
    stored.check()  # What could not be searched must not go out.
    return [secret.texts for secret in secrets]


def _in_exports(database: Database) -> list[set[str]]:
    texts = streamed(database.execute(sql_text("commands/secrets/titles")))
    return [{text} for text in {hit.written for (text,) in texts for hit in hits_in(text.encode())}]


def _lines_of(text: str) -> list[str]:
    """A private key is masked line by line, since a tool may have numbered them and a title joins them."""
    return re.findall(r"(?m)[A-Za-z0-9+/=]{32,}|[A-Za-z0-9+/=]{8,}(?=\r?$)", text) if base64_lines(text) else [text]


def _any_of(forms: Iterable[bytes]) -> str:
    return "|".join(dict.fromkeys(map(_pattern, forms)))


def _pattern(form: bytes) -> str:
    """The parser has cut titles already. So a key's start counts too, and even a short one where the text ends."""
    text = form.decode()
    spelt, rest = (text[:SHORTEST_CUT], f"[{TOKEN_CHARS}]*") if can_be_cut(form) else (text[:_TITLE], text[_TITLE:])
    pattern = rest if can_be_cut(form) else re.escape(rest)
    for character in reversed(spelt[SHORTEST:]):
        pattern = f"(?:$|{re.escape(character)}{pattern})"
    return re.escape(spelt[:SHORTEST]) + pattern
