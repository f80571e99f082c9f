"""Small conversations, and ways to compare what comes of them."""

import pyarrow.parquet as pq

from builders import Log
from ccetl.archive.stored_bytes import StoredBytes


def chat(session="s1", **options):
    """Four records: a prompt, two responses and a tool result between them."""
    log = Log(session, **options)
    log.say(f"Count the pears\u2028in {session}: 梨")
    log.call(f"{session}-t1")
    log.answer(f"{session}-t1")
    log.respond(f"{session}-m1", "Twelve.")
    return log


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def stored_files(warehouse):
    """The bytes of every version of every file, by name and version. It fails on any damage."""
    stored = StoredBytes(warehouse.generation())
    files = dict.fromkeys(stored.cursors, b"")
    for file, _, data in stored.chunks(files):
        files[file.file_id] += data
    stored.check()
    return sorted(
        (stored.cursors[file_id].name, stored.cursors[file_id].version, data) for file_id, data in files.items()
    )


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[30] ^= 1
    path.write_bytes(data)


def wreck_the_text(path, length=40):
    """Zeroes the end of the last page of an events part's `raw`, and deletes the batch's parity.

    Nothing but another copy can then mend it.
    """
    (path.parents[2] / "parity" / path.stem).unlink(missing_ok=True)
    group = pq.read_metadata(path).row_group(0)
    [column] = [it for it in map(group.column, range(group.num_columns)) if it.path_in_schema == "raw"]
    end, data = column.data_page_offset + column.total_compressed_size, bytearray(path.read_bytes())
    data[end - length : end] = bytes(length)
    path.write_bytes(data)
