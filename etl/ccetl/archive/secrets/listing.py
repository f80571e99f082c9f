"""`ccetl secrets`: where and when each was seen, and who brought it in."""

from typing import Any

from ccetl.archive.secrets.search import find_secrets
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.base.sql_files import sql_text
from ccetl.model.query.database import Database

COLUMNS = ["secret_id", "kind", "hint", "came_from", "sessions", "first_ts", "last_ts", "latest_session"]


def list_secrets(database: Database, stored: StoredBytes) -> list[dict[str, Any]]:
    """Those in the bytes that can be read. Afterwards, `stored` knows of any that could not."""
    secrets = {secret.secret_id: secret for secret in find_secrets(stored, stored.cursors, database.warehouse.key())}
    places = [(secret_id, *place) for secret_id, secret in secrets.items() for place in secret.places]
    if not places:
        return []
    lists = dict(zip(("secret_ids", "file_ids", "offsets"), map(list, zip(*places, strict=True)), strict=True))
    rows = database.rows(sql_text("commands/secrets/sightings"), lists)
    return [{name: (vars(secrets[row["secret_id"]]) | row)[name] for name in COLUMNS} for row in rows]
