"""The masks that take a secret, or any text, out of every stored file."""

from collections.abc import Collection
from dataclasses import dataclass, field

from ccetl.archive.forgetting.removal import Removal
from ccetl.archive.masking import files_holding
from ccetl.archive.secrets.search import find_secrets
from ccetl.archive.secrets.spellings import SHORTEST_CUT, can_be_cut, cut_copies, spellings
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
_COUNTED_TABLES = ("events", "threads", "calls", "user_lines", "tool_uses", "tool_results")


@dataclass(frozen=True)
class FoundSecrets:
    secret_ids: Collection[str]

    def plan(self, warehouse: WarehouseFolder, stored: StoredBytes) -> Removal:
        found = {secret.secret_id: secret for secret in find_secrets(stored, stored.cursors, warehouse.key())}
        for secret_id in self.secret_ids:
            if secret_id not in found:
                raise CcetlError(f"No stored secret has the id {secret_id}. `ccetl secrets` lists those that are left.")
        return _plan([text for secret_id in self.secret_ids for text in found[secret_id].texts], stored)


@dataclass(frozen=True)
class Text:
    text: str = field(repr=False)

    def __post_init__(self) -> None:
        if not SHORTEST <= len(self.text.encode()) <= LONGEST:
            raise UsageError(f"The text must have from {SHORTEST} to {LONGEST:,} bytes. Nothing was changed.")

    def plan(self, warehouse: WarehouseFolder, stored: StoredBytes) -> Removal:
        return _plan([self.text], stored)


def check_counts(old: Generation, new: Generation, warehouse: WarehouseFolder) -> None:
    """A text such as a model's name or a session's id is a part of what is counted."""
    if _counts(old, warehouse) != _counts(new, warehouse):
        raise CcetlError(
            "That text is also a name or an id by which the logs are counted, so masking it would change your figures. "
            "Nothing was changed. Give a longer text, or forget its sessions."
        )


def _plan(texts: list[str], stored: StoredBytes) -> Removal:
    earlier = stored.generation.forgotten.masks
    # What is masked already is looked for as it is stored.
    forms = [form for spelling in spellings(texts) if len(form := earlier.over(spelling).lstrip(b"*")) >= SHORTEST]
    keys = [form for form in forms if can_be_cut(form)]
    windows = stored.windows(stored.cursors, max(map(len, keys))) if keys else ()
    openings = Masks(tuple(Mask.of(key[:SHORTEST_CUT]) for key in keys))
    suspects = (data for _, _, data in windows if openings.over(data) != data)
    cuts = {cut for data in suspects for key in keys for cut in cut_copies(key, data)}
    cut_masks = (Mask.of(cut, len(cut) - 1) for cut in sorted(cuts, key=len, reverse=True))
    masks = Masks((*map(Mask.of, forms), *cut_masks))
    files = [stored.cursors[file_id] for file_id in files_holding(stored, stored.cursors, masks)]
    stored.check()
    named = [file for file in stored.cursors.values() if masks.over_text(file.path) != file.path]
    return Removal(Forgotten(masks=masks), sorted(files, key=lambda file: file.path), mentions=named)


def _counts(generation: Generation, warehouse: WarehouseFolder) -> object:
    with duckdb_errors(), connect(warehouse.scratch / "spill") as connection:
        for table in _COUNTED_TABLES:
            parts = path_literal(generation.root / "data" / table, "/*.parquet")
            connection.execute(f"create view {table} as from read_parquet({parts}, hive_partitioning = false)")
        return connection.execute(sql_text("commands/forget/counts")).fetchall()
