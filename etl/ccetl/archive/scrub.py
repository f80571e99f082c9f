"""Checks a share of the parts each day, so that rot is found while it is small enough for parity to mend."""

import math
import time
from contextlib import suppress

from ccetl.archive.structure import WAY_BACK, all_damage, unread_in
from ccetl.base.errors import DamageError, Warn
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import Generation
from ccetl.store.hints import Checked, all_checked

_DAY = 86_400
# Short of a day, so that a job that starts a little early is not passed over.
_REST_SECONDS = 20 * 3600
# A part can come first in one round and last in the next, and is still seen twice in a month.
_ROUND_SECONDS = 14 * _DAY
MIN_SHARE_BYTES = 32 << 20


def scrub(warehouse: WarehouseFolder, warn: Warn) -> bool:
    """Returns whether it found damage. It does nothing if it has already run today."""
    generation = warehouse.generation()
    checked = last_checked(warehouse, generation)
    if checked and 0 <= time.time() - checked["share_at"] < _REST_SECONDS:
        return False
    for unread in unread_in(warehouse, generation):
        warn(f"{unread}. {WAY_BACK}")
    return _check_a_share(warehouse, generation, checked)


def last_checked(warehouse: WarehouseFolder, generation: Generation) -> Checked | None:
    checked = warehouse.hints().checked
    return checked if checked and checked["generation"] == generation.root.name else None


def _check_a_share(warehouse: WarehouseFolder, generation: Generation, checked: Checked | None) -> bool:
    """The share grows with the time since the last one. The scrub does not move past damage until that is mended."""
    now = int(time.time())
    sizes = dict.fromkeys(generation.live_batches(), 0)
    for batch in sizes:
        with suppress(DamageError):
            sizes[batch] = sum(part.bytes for part in generation.parts_of(batch).values())
    share = abs(now - checked["share_at"]) / _ROUND_SECONDS if checked else math.inf
    budget = max(share * max(sum(sizes.values()), 1), MIN_SHARE_BYTES)
    first = checked["next_batch"] if checked and budget < sum(sizes.values()) else 0
    began = checked["round_at"] if checked and first else now
    for batch in (batch for batch in sizes if batch.last >= first):
        if checked and budget <= 0:
            warehouse.hint(checked={**checked, "next_batch": batch.first, "round_at": began, "share_at": now})
            return False
        if all_damage(generation, batch):
            return True
        budget -= sizes[batch]
    warehouse.hint(checked={**all_checked(generation.root.name), "all_at": began})
    return False
