"""`ccetl rebuild`: mend what is damaged, and derive everything again from the stored bytes."""

from ccetl.archive.generations import NextGeneration
from ccetl.archive.structure import lost_bytes_advice
from ccetl.base.errors import CcetlError, Warn
from ccetl.base.wording import counted
from ccetl.jobs.writing import writing
from ccetl.store import disk
from ccetl.store.cursor import Cursor
from ccetl.store.folder import WarehouseFolder


def rebuild(warehouse: WarehouseFolder, warn: Warn, *, accept_loss: bool = False) -> list[Cursor]:
    """Returns the files of the new generation, which also takes in what the leftover copies hold."""
    warehouse.last_generation()
    with writing(warehouse, warn, recovers=False) as writer:
        if not warehouse.last_generation().has_metadata:
            warn("The list of what was forgotten is lost, so sessions whose logs still exist can come back.")
        writer.mend()
        draft = NextGeneration(warehouse)
        for loss in draft.losses:
            warn(f"{loss}.")
        if draft.losses and not accept_loss:
            raise CcetlError(f"Nothing was changed. {lost_bytes_advice(warehouse)}")
        new = writer.switch_to(draft, accept_loss=accept_loss)
        if draft.recovered:
            warn(f"Took in {counted(len({file.file_id for file in draft.recovered}), 'file')} that the tables lacked.")
        # All that could be read of them is now in the tables, so there is nothing for each sync to warn about.
        for copy in writer.publish(names_kept=False):
            if warehouse.owns(copy.root):
                disk.rename(copy.root, warehouse.new_aside_folder())
        writer.release(warehouse.aside_folders())
        for folder in warehouse.aside_folders():
            warn(f"{folder} is kept, since it may hold more than could be read. No view reads it.")
        return list(new.cursors().values())
