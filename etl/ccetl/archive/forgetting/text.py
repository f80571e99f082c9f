"""The masks that take a secret, or any text, out of every stored file."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from ccetl.archive.forgetting.removal import Removal
from ccetl.archive.masking import files_holding
from ccetl.archive.secrets.scanner import hits_in
from ccetl.archive.secrets.search import find_secrets
from ccetl.archive.secrets.spellings import SHORTEST_CUT, can_be_cut, spellings
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.base.errors import CcetlError, UsageError
from ccetl.base.sql_files import sql_text
from ccetl.model.query.engine import connect, duckdb_errors
from ccetl.model.query.quoting import path_literal
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import Generation
from ccetl.store.masks import SHORTEST, Mask, Masks, occurrences
from ccetl.store.metadata import Forgotten

LONGEST = 64 << 10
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
        text = self.text.encode()
        return _plan([self.text], stored, are_keys=can_be_cut(text) and any(hits_in(text)))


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
    tokens = list(filter(can_be_cut, forms))
    starts = (mask for key in tokens for mask in _starts_of(key)) if are_keys else _stored_starts(tokens, stored)
    masks = Masks((*map(Mask.of, forms), *starts))
    files = [stored.cursors[file_id] for file_id in files_holding(stored, stored.cursors, masks)]
    stored.check()
    named = [file for file in stored.cursors.values() if masks.over_text(file.path) != file.path]
    return Removal(Forgotten(masks=masks), sorted(files, key=lambda file: file.path), mentions=named)


def _starts_of(key: bytes) -> Iterator[Mask]:
    """A title can cut a key anywhere. A hash of every start would give it away a byte at a time."""
    for length in reversed(range(SHORTEST_CUT, len(key), SHORTEST_CUT)):
        yield Mask.of(key[:length], min(length + SHORTEST_CUT, len(key)))


def _stored_starts(texts: list[bytes], stored: StoredBytes) -> list[Mask]:
    """Unlike a key, a text such as a path shares its start with others. So only a start that stands alone is masked."""
    masks: dict[bytes, Mask] = {}
    for _, _, data in stored.windows(stored.cursors, max(map(len, texts))) if texts else ():
        for text in texts:
            for at in occurrences(text[:SHORTEST_CUT], data):
                there = bytearray(data[at : at + len(text) + 2])
                length = next((n for n, byte in enumerate(text) if there[n : n + 1] != bytes([byte])), None)
                if length and (mask := Mask.of(text[:length], length + 1)).end_of_copy(there, 0):
                    masks.setdefault(text[:length], mask)
    return [masks[start] for start in sorted(masks, key=len, reverse=True)]


def _counts(generation: Generation, warehouse: WarehouseFolder) -> object:
    with duckdb_errors(), connect(warehouse.scratch / "spill") as connection:
        for table in _COUNTED_TABLES:
            parts = path_literal(generation.root / "data" / table, "/*.parquet")
            connection.execute(f"create view {table} as from read_parquet({parts}, hive_partitioning = false)")
        return connection.execute(sql_text("commands/forget/counts")).fetchall()
