"""The masks that take a secret, or any text, out of every stored file."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from ccetl.archive.forgetting.removal import Removal
from ccetl.archive.masking import files_holding
from ccetl.archive.secrets.search import find_secrets
from ccetl.archive.secrets.spellings import SHORTEST_CUT, can_be_cut, spellings
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.base.errors import CcetlError, UsageError
from ccetl.base.sql_files import sql_text
from ccetl.model.query.engine import connect, duckdb_errors
from ccetl.model.query.quoting import path_literal
from ccetl.store.charter import Forgotten
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import Generation
from ccetl.store.masks import SHORTEST, Mask, Masks

LONGEST = 64 << 10
# No path, and with a long run of letters and digits. Other texts that begin alike are other texts.
_LIKE_A_KEY = re.compile(r"(?![/.])\S*?(?=[A-Za-z]{0,11}\d)[A-Za-z\d]{12}")
_COUNTED_TABLES = ("events", "threads", "calls", "user_lines", "tool_uses", "tool_results")


@dataclass(frozen=True)
class FoundSecrets:
    secret_ids: Collection[str]

    def plan(self, warehouse: WarehouseFolder, stored: StoredBytes) -> Removal:
        found = {secret.secret_id: secret for secret in find_secrets(stored, stored.cursors, warehouse.key())}
        for secret_id in self.secret_ids:
            if secret_id not in found:
                raise CcetlError(f"No stored secret has the id {secret_id}. `ccetl secrets` lists those that are left.")
        texts = [text for secret_id in self.secret_ids for text in found[secret_id].texts]
        return _plan(texts, stored, are_keys=True)


@dataclass(frozen=True)
class Text:
    text: str = field(repr=False)

    def __post_init__(self) -> None:
        if not SHORTEST <= len(self.text.encode()) <= LONGEST:
            raise UsageError(f"The text must have from {SHORTEST} to {LONGEST:,} bytes. Nothing was changed.")

    def plan(self, warehouse: WarehouseFolder, stored: StoredBytes) -> Removal:
        return _plan([self.text], stored, are_keys=_LIKE_A_KEY.match(self.text) is not None)


def check_counts(old: Generation, new: Generation, warehouse: WarehouseFolder) -> None:
    """A text such as a model's name or a session's id is a part of what is counted."""
    if _counts(old, warehouse) != _counts(new, warehouse):
        raise CcetlError(
            "That text is also a name or an id by which the logs are counted, so masking it would change your figures. "
            "Nothing was changed. Give a longer text, or forget its sessions."
        )


def _plan(texts: list[str], stored: StoredBytes, *, are_keys: bool) -> Removal:
    earlier = stored.generation.forgotten.masks
    # What is masked already is looked for as it is stored.
    forms = [form for spelling in spellings(texts) if len(form := earlier.over(spelling).lstrip(b"*")) >= SHORTEST]
    starts = (mask for form in forms if are_keys and can_be_cut(form) for mask in _starts_of(form))
    masks = Masks((*map(Mask.of, forms), *starts))
    files = [stored.cursors[file_id] for file_id in files_holding(stored, stored.cursors, masks)]
    stored.check()
    named = [file for file in stored.cursors.values() if masks.over_text(file.path) != file.path]
    return Removal(Forgotten(masks=masks), sorted(files, key=lambda file: file.path), mentions=named)


def _starts_of(key: bytes) -> Iterator[Mask]:
    """A title can cut a key anywhere. A hash of every start would give it away a byte at a time."""
    for length in reversed(range(SHORTEST_CUT, len(key), SHORTEST_CUT)):
        yield Mask.of(key[:length], min(length + SHORTEST_CUT, len(key)))


def _counts(generation: Generation, warehouse: WarehouseFolder) -> object:
    with duckdb_errors(), connect(warehouse.scratch / "spill") as connection:
        for table in _COUNTED_TABLES:
            parts = path_literal(generation.root / "data" / table, "/*.parquet")
            connection.execute(f"create view {table} as from read_parquet({parts}, hive_partitioning = false)")
        return connection.execute(sql_text("commands/forget/counts")).fetchall()
