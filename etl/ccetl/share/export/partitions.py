"""Cuts one pass over a view into a Parquet file for each month."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from xxhash import xxh3_128_hexdigest

from ccetl.share.export.columns import UNDATED
from ccetl.store import disk

_BUFFER_BYTES = 32 << 20
_DIGEST_KEY = b"ccetl.digest"


class Partition:
    """A month's rows on their way into a draft. The draft's footer gets a digest that ignores their order."""

    def __init__(self, draft: Path, schema: pa.Schema) -> None:
        self.draft = draft
        self.rows = self.buffered_bytes = 0
        self._schema = schema
        self._hash_sum = 0
        self._buffer: list[pa.RecordBatch] = []
        self._files = ExitStack()
        self._writer: pq.ParquetWriter | None = None

    def __enter__(self) -> "Partition":
        return self

    def __exit__(self, *exception: object) -> None:
        self._files.close()

    @property
    def digest(self) -> str:
        columns = [(field.name, str(field.type)) for field in self._schema]
        return xxh3_128_hexdigest(repr((columns, self.rows, self._hash_sum)).encode())

    def add(self, rows: pa.RecordBatch, hashes: pa.Array) -> None:
        self._buffer.append(rows)
        self.rows += rows.num_rows
        self.buffered_bytes += rows.nbytes
        self._hash_sum = (self._hash_sum + pc.sum(hashes).as_py()) % 2**64

    def flush(self) -> pq.ParquetWriter:
        if self._writer is None:
            file = self._files.enter_context(disk.create(self.draft))
            # Snappy is the codec that every reader has.
            writer = pq.ParquetWriter(file, self._schema, compression="snappy", store_schema=False)
            self._writer = self._files.enter_context(writer)
        if self._buffer:
            self._writer.write_table(pa.Table.from_batches(self._buffer, self._schema))
        self._buffer, self.buffered_bytes = [], 0
        return self._writer

    def finish(self) -> None:
        self.flush().add_key_value_metadata({_DIGEST_KEY: self.digest})
        self._files.close()


def write_partitions(reader: pa.RecordBatchReader, drafts: Path) -> dict[str, Partition]:
    """`reader` gives the rows of `Table.query`. With no rows there is still one file, which holds the schema."""
    drafts.mkdir()
    schema = pa.schema(list(reader.schema)[:-2])
    partitions: dict[str, Partition] = {}
    with ExitStack() as stack:

        def partition_of(month: str) -> Partition:
            if month not in partitions:
                partitions[month] = stack.enter_context(Partition(drafts / month, schema))
            return partitions[month]

        for batch in reader:
            for month, rows in _by_month(batch):
                partition_of(month).add(rows.select(range(len(schema))), rows.column(-1))
            while sum(partition.buffered_bytes for partition in partitions.values()) > _BUFFER_BYTES:
                max(partitions.values(), key=lambda partition: partition.buffered_bytes).flush()
        for partition in list(partitions.values()) or [partition_of(UNDATED)]:
            partition.finish()
    return partitions


def _by_month(batch: pa.RecordBatch) -> Iterator[tuple[str, pa.RecordBatch]]:
    months = batch.column(-2)
    distinct = months.unique()
    for month in distinct:
        yield month.as_py(), batch if len(distinct) == 1 else batch.filter(pc.equal(months, month))
