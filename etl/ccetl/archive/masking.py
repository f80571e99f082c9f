"""Stored files as they are with more text masked. Only those that hold some take the way through scratch."""

from collections.abc import Collection, Iterator
from pathlib import Path

from ccetl.archive.assembly import Assembly
from ccetl.archive.stored_bytes import Piece, StoredBytes
from ccetl.store.cursor import Cursor
from ccetl.store.masks import Masks


def files_holding(stored: StoredBytes, file_ids: Collection[int], masks: Masks) -> set[int]:
    holders = {file_id for file_id in file_ids if masks.cutoffs and masks.of_file(stored.cursors[file_id]).cutoffs}
    for file, offset, data in stored.windows(file_ids, masks.reach) if masks.in_order else ():
        if file.file_id not in holders and masks.over(data, file, is_end=offset + len(data) == file.size) != data:
            holders.add(file.file_id)
    return holders


class MaskedBytes:
    """A source for a replay. A file that is damaged is left out if it holds any of the text."""

    def __init__(self, stored: StoredBytes, file_ids: Collection[int], masks: Masks, scratch: Path) -> None:
        def pieces(wanted: Collection[int]) -> Iterator[Piece]:
            return ((file.file_id, offset, data) for file, offset, data in stored.chunks(wanted))

        self._stored, self.changed = stored, files_holding(stored, file_ids, masks)
        self._assembly = Assembly([stored.cursors[file_id] for file_id in self.changed], [pieces], masks, scratch)
        for state in self._assembly.whole.values():
            self._assembly.offer(state, state.file_id)
        self.cursors = {file_id: stored.cursors[file_id] for file_id in file_ids if file_id not in self.changed}
        self.cursors |= self._assembly.cursors

    def chunks(self, file_ids: Collection[int]) -> Iterator[tuple[Cursor, int, bytes]]:
        yield from self._stored.chunks([file_id for file_id in file_ids if file_id not in self.changed])
        yield from self._assembly.chunks([file_id for file_id in file_ids if file_id in self.changed])
