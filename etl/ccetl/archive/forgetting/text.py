"""The masks that take a secret, or any text, out of every stored file, and the proof that they did."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from ccetl.archive.forgetting.census import Census, take_census
from ccetl.archive.forgetting.removal import Removal
from ccetl.archive.secrets.copies import KEY_PIECE, Finder, Needle, needles_of
from ccetl.archive.secrets.scanner import hits_in
from ccetl.archive.secrets.search import find_secrets
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.base.errors import CcetlError, UsageError
from ccetl.base.sql_files import sql_text
from ccetl.model.query.engine import connect, duckdb_errors
from ccetl.model.query.quoting import path_literal
from ccetl.store.folder import WarehouseFolder
from ccetl.store.forgotten import Forgotten
from ccetl.store.generation import Generation
from ccetl.store.masks import SHORTEST, Mask, Masks

LONGEST = 64 << 10
_COUNTED_TABLES = ("events", "threads", "calls", "user_lines", "tool_uses", "tool_results")
_REFUSAL = "so masking it would change your figures. Nothing was changed. Give a longer text, or forget its sessions."


@dataclass(frozen=True)
class FoundSecrets:
    secret_ids: Collection[str]

    def plan(self, warehouse: WarehouseFolder, stored: StoredBytes) -> Removal:
        found = {secret.secret_id: secret for secret in find_secrets(stored, stored.cursors, warehouse.key())}
        for secret_id in self.secret_ids:
            if secret_id not in found:
                raise CcetlError(f"No stored secret has the id {secret_id}. `ccetl secrets` lists those that are left.")
        texts = [text for secret_id in self.secret_ids for text in found[secret_id].texts]
        return _plan([needle for text in texts for needle in needles_of(text, is_secret=True)], stored)


@dataclass(frozen=True)
class Text:
    text: str = field(repr=False)

    def __post_init__(self) -> None:
        if not SHORTEST <= len(self.text.encode()) <= LONGEST:
            raise UsageError(f"The text must have from {SHORTEST} to {LONGEST:,} bytes. Nothing was changed.")
        if not self.text.strip("*"):
            raise UsageError("The text is only stars, as a masked one is. Nothing was changed.")

    def plan(self, warehouse: WarehouseFolder, stored: StoredBytes) -> Removal:
        is_secret = len(self.text) > KEY_PIECE and any(hit.value == self.text for hit in hits_in(self.text.encode()))
        return _plan(needles_of(self.text, is_secret=is_secret), stored)


def check_counts(old: Generation, new: Generation, warehouse: WarehouseFolder) -> None:
    """Masks leave the fields that figures rest on. A parser may also go by the words of a message."""
    if _counts(old, warehouse) != _counts(new, warehouse):
        raise CcetlError(f"That text is also a part of what the logs are counted by, {_REFUSAL}")


def copies_left(removal: Removal, generation: Generation) -> Census:
    """The proof: a second search, for the text itself, of the files in which the first one found it."""
    stored = StoredBytes(generation)
    census = take_census(Finder(removal.needles), stored, [file.file_id for file in removal.files])
    stored.check()
    return census


def _plan(needles: list[Needle], stored: StoredBytes) -> Removal:
    earlier = stored.generation.forgotten.masks
    # Where a part of the text was masked before, the rest now stands beside stars.
    as_stored = [needle._replace(text=earlier.over(needle.text)) for needle in needles]
    is_masked_already = not any(needle.text.strip(b"*") for needle in as_stored)
    needles = list(dict.fromkeys([*needles, *(needle for needle in as_stored if needle.text.strip(b"*"))]))
    census = take_census(Finder(needles), stored, stored.cursors)
    stored.check()
    if census.fixed and not census.places:
        raise CcetlError(f"That text is stored only in fields that are counted by ({census.fixed[0]}), {_REFUSAL}")
    masks = Masks(() if is_masked_already and not census.places else tuple(_masks_for(needles, census)))
    files = sorted((stored.cursors[file_id] for file_id in census.file_ids), key=lambda file: file.path)
    named = [file for file in stored.cursors.values() if masks.over_text(file.path) != file.path]
    return Removal(Forgotten(masks=masks), files, mentions=named, needles=needles, census=census)


def _masks_for(needles: list[Needle], census: Census) -> Iterator[Mask]:
    """The longest come first: the texts, then the pieces of them that are stored, then starts that may be later."""
    whole = sorted({needle.text for needle in needles}, key=len, reverse=True)
    yield from map(Mask.of, whole)
    for piece, ending in sorted(census.pieces, key=lambda seen: len(seen[0]), reverse=True):
        if piece not in whole:
            cut_before = 0 if ending == "with the text" else len(piece) + 1
            yield Mask.of(piece, cut_before, needs_cut=ending == "at a cut")
    for needle in needles:
        yield from reversed(list(_starts_of(needle)))


def _starts_of(needle: Needle) -> Iterator[Mask]:
    """A later log can cut a text anywhere. A hash of every start would give it away a byte at a time.

    So each of a few starts also stands for the longer ones, up to the next.
    """
    length = max(KEY_PIECE, needle.shortest_start)
    while length < len(needle.text):
        following = min(length + (KEY_PIECE if needle.is_key else length), len(needle.text))
        start = needle.text[:length].decode(errors="ignore").encode()
        yield Mask.of(start, following, needs_cut=not needle.is_key)
        length = following


def _counts(generation: Generation, warehouse: WarehouseFolder) -> object:
    with duckdb_errors(), connect(warehouse.scratch / "spill") as connection:
        for table in _COUNTED_TABLES:
            parts = path_literal(generation.root / "data" / table, "/*.parquet")
            connection.execute(f"create view {table} as from read_parquet({parts}, hive_partitioning = false)")
        return connection.execute(sql_text("commands/forget/counts")).fetchall()
