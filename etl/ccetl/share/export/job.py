"""An export from start to end: settle what is asked, draft every table from one commit, then swap in what changed."""

import os
import socket
from dataclasses import replace
from datetime import UTC, datetime
from difflib import get_close_matches
from itertools import accumulate
from pathlib import Path

import duckdb
import pyarrow as pa

from ccetl.archive.secrets.hiding import hide_secrets
from ccetl.base.errors import CcetlError, UsageError, Warn, message_of
from ccetl.base.sql_files import sql_text
from ccetl.model.pseudonyms.expressions import Pseudonyms, fingerprint
from ccetl.model.query.database import Database, Opener
from ccetl.model.query.engine import duckdb_errors
from ccetl.model.query.library import all_views
from ccetl.model.query.quoting import identifier
from ccetl.share.export.address import address_of
from ccetl.share.export.columns import LINE_IDS, STORED_TIMES, Table, shape, shared_columns
from ccetl.share.export.dbt import dbt_sources
from ccetl.share.export.dictionary import dictionary
from ccetl.share.export.own_columns import own_allowed_columns
from ccetl.share.export.partitions import Partition, write_partitions
from ccetl.share.export.publishing import Draft, Place, Publisher, place_at
from ccetl.share.export.record import DBT_SOURCES, DICTIONARY, Manifest, Record
from ccetl.share.export.settings import SavedFilters, Settings
from ccetl.share.export.summary import ExportSummary
from ccetl.share.export.tables import TABLES
from ccetl.share.written import remember
from ccetl.store.folder import WarehouseFolder

OWN_ALLOWED = "export.toml"
_FEWEST_BATCH_ROWS, _MOST_BATCH_ROWS = 64, 4096
_BATCH_BYTES = 64 << 20


def export(
    warehouse: WarehouseFolder,
    where: str | os.PathLike[str],
    asked: Settings | None,
    *,
    open_database: Opener,
    warn: Warn,
    label: str | None = None,
) -> ExportSummary:
    """With nothing asked, do as the folder's record says, but for any `label`."""
    warehouse.generation()
    public = [name for name, view in all_views(warehouse.own_views).items() if view.is_public]
    for name in asked.views if asked else ():
        if name not in public:
            near = get_close_matches(name, public, n=1)
            advice = f"Did you mean {near[0]}?" if near else "`ccetl views` lists the views."
            raise UsageError(f"There is no view {name}. {advice}")
    address = address_of(where)
    if isinstance(address, Path):
        _make_folder(warehouse, address, is_private=bool(asked and asked.with_text))
    place, pseudonyms = place_at(address), Pseudonyms.of(warehouse)
    with place.workspace(warn) as drafts:
        publisher = Publisher(place)
        record = _settle(warehouse, place, publisher.earlier, asked, label, open_database)
        # A view stays in the export for as long as it exists and its files do.
        wanted = {name for name in record.settings.views if name in public and publisher.holds(name)}
        settings = replace(record.settings, views=sorted(wanted.union(asked.views if asked else ())))
        filters = asked.filters if asked else _original(settings.filters, pseudonyms, open_database)
        with open_database(filters.as_asked()) as database:
            masked = hide_secrets(database) if settings.with_text else 0
            sources = _sources(database, settings.label or filters.source)
            tables = _tables(database, list(dict.fromkeys([*TABLES, *settings.views])), settings, ", ".join(sources))
            batch_rows = _rows_that_fit(database) if settings.with_text else _MOST_BATCH_ROWS
            drafted = {table.view.name: _draft(database, table, drafts, batch_rows) for table in tables}
            prices = fingerprint(repr(database.execute("from stored.prices order by all").fetchall()))
        remember(warehouse, "exports", str(place), warn)
        parts = [
            publisher.stage(f"{name}/month={month}/{record.part_name}", Draft(partition.draft, partition.digest))
            for name, partitions in drafted.items()
            for month, partition in sorted(partitions.items())
        ]
        columns = {table.view.name: [column.name for column in table.columns] for table in tables}
        manifest = Manifest(datetime.now(UTC).date(), prices, sources, columns, parts)
        documents = {DICTIONARY: dictionary(tables, with_text=settings.with_text), DBT_SOURCES: dbt_sources(tables)}
        publisher.commit(replace(record, settings=settings, manifest=manifest), documents)
    return ExportSummary(
        address if isinstance(address, Path) else str(address),
        settings.with_text,
        rows={name: sum(partition.rows for partition in partitions.values()) for name, partitions in drafted.items()},
        left_out={table.view.name: table.left_out for table in tables if table.left_out},
        written=publisher.written,
        unchanged=len(parts) - publisher.written,
        removed=publisher.removed,
        masked_secrets=masked,
    )


def _make_folder(warehouse: WarehouseFolder, root: Path, *, is_private: bool) -> None:
    if root.is_relative_to(warehouse.root):
        raise UsageError(f"{root} is part of the warehouse. Export to a folder outside it.")
    if root.is_file():
        raise CcetlError(f"{root} is a file. An export is a folder.")
    root.mkdir(mode=0o700 if is_private else 0o777, parents=True, exist_ok=True)


def _settle(
    warehouse: WarehouseFolder,
    place: Place,
    earlier: Record | None,
    asked: Settings | None,
    label: str | None,
    open_database: Opener,
) -> Record:
    """The record of this export. It names the earlier views too, since their files are still there."""
    facts, pseudonyms = warehouse.facts(), Pseudonyms.of(warehouse)
    whereabouts = f"{facts.default_label or socket.gethostname()} {warehouse.root}"
    origin = fingerprint(pseudonyms.key + whereabouts)
    settings = asked or (earlier.settings if earlier else Settings())
    plain = settings.filters if asked else _original(settings.filters, pseudonyms, open_database)
    settings = replace(settings, filters=plain.pseudonymised(pseudonyms), label=label or settings.label)
    if earlier is None:
        return Record(origin, f"ccetl-{fingerprint(f'{origin} {settings.label} {settings.filters}')}.parquet", settings)
    # A warehouse that has moved still lists its exports. ccetl 0.2 used no key.
    if earlier.origin not in (origin, fingerprint(whereabouts)) and str(place) not in facts.exports:
        raise CcetlError(f"{place} holds another warehouse's export. Give each its own folder, side by side.")
    if earlier.settings.filters not in (settings.filters, plain.pseudonymised(Pseudonyms())):
        before = _original(earlier.settings.filters, pseudonyms, open_database)
        raise CcetlError(
            f"{place} was exported with {before}, and this export has {plain}. "
            "Give the same filters, or export to a new folder."
        )
    views, label = sorted({*earlier.settings.views, *settings.views}), settings.label or earlier.settings.label
    return Record(origin, earlier.part_name, replace(settings, views=views, label=label))


def _original(filters: SavedFilters, pseudonyms: Pseudonyms, open_database: Opener) -> SavedFilters:
    if not (filters.project or filters.source or filters.repository):
        return filters
    with open_database({}) as database:
        places = database.execute("select distinct project, source, repository from threads").fetchall()
    return filters.original(pseudonyms, list({name for place in places for name in place if name}))


def _sources(database: Database, only: str | None) -> list[str]:
    if only:
        return [only]
    return [row["source"] for row in database.rows("select distinct source from resolved.files order by source")]


def _tables(database: Database, names: list[str], settings: Settings, sources: str) -> list[Table]:
    # Each thread holds its own pages of text, so memory would grow with the machine's cores.
    database.connection.execute("set threads = 2; set preserve_insertion_order = false")
    database.connection.execute("set enable_external_file_cache = false; set arrow_large_buffer_size = true")
    queries = {name: f"select * from {identifier(name)}" for name in names}
    database.prepare(*queries.values())
    unfiltered = f"with events as ({database.views['events'].sql})"
    database.execute(f"create temp table {LINE_IDS} as {unfiltered} {sql_text('commands/export/line_ids')}")
    times = sql_text("commands/export/stored_times")
    database.prepare(times)
    database.execute(f"create temp table {STORED_TIMES} as {times}")
    own = own_allowed_columns(database.warehouse.own_views / OWN_ALLOWED)
    tables, pseudonyms = [], Pseudonyms.of(database.warehouse)
    for name, query in queries.items():
        view = database.views[name]
        with duckdb_errors():
            relation = database.connection.sql(query)
        types = {column: kind.id for column, kind in zip(relation.columns, relation.types, strict=True)}
        listed = own.get(name, []) if view.is_own else []
        allowed = None if settings.with_text else [*shared_columns(view, types), *listed]
        tables.append(shape(view, types, allowed, settings.label, sources, pseudonyms))
    return tables


def _rows_that_fit(database: Database) -> int:
    """Small batches are slow, but one row's text can run to megabytes, so go by the longest records."""
    longest = database.execute(f"select byte_length from stored.events order by 1 desc limit {_MOST_BATCH_ROWS}")
    totals = accumulate(length for (length,) in longest.fetchall())
    fitting = next((rows for rows, total in enumerate(totals) if total > _BATCH_BYTES), _MOST_BATCH_ROWS)
    return max(fitting, _FEWEST_BATCH_ROWS)


def _draft(database: Database, table: Table, drafts: Path, batch_rows: int) -> dict[str, Partition]:
    try:
        reader = database.connection.sql(table.query()).to_arrow_reader(batch_rows)
        return write_partitions(reader, drafts / table.view.name)
    except (duckdb.Error, pa.ArrowException, OSError) as error:
        reason = message_of(error) if isinstance(error, OSError) else error
        raise CcetlError(f"{table.view.name} cannot be exported, so the export is as it was. {reason}") from error
