"""`ccetl.Warehouse`, for notebooks and scripts. A method imports what only it needs, so an idle sync stays quick."""

import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from ccetl.base.errors import CcetlError, UsageError, message_of
from ccetl.jobs.loading import Summary
from ccetl.jobs.status_line_costs import leave_costs
from ccetl.jobs.sync import sync
from ccetl.model.pricing.remarks import about_overrides, about_unpriced
from ccetl.model.query.filters import Filters, require_utf8
from ccetl.model.query.library import Views, all_views, own_views
from ccetl.share.export import settings as saved
from ccetl.share.export.summary import ExportSummary
from ccetl.store.folder import WarehouseFolder

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

    from ccetl.answers.insight.advice import Advice
    from ccetl.answers.insight.explanation import Explanation
    from ccetl.answers.shipped.answer import Shipped
    from ccetl.model.query.database import Database

__all__ = ["ExportSummary", "Filters", "SyncError", "SyncSummary", "Warehouse"]

AnyPath = str | os.PathLike[str]


@dataclass
class SyncSummary(Summary):
    """What one sync did, as `ccetl sync --json` prints it."""

    export: ExportSummary | None = None


class SyncError(CcetlError):
    """Part of a sync failed. Whatever could be loaded is committed, and `summary` counts it."""

    def __init__(self, summary: SyncSummary) -> None:
        super().__init__(summary)
        self.summary = summary

    def __str__(self) -> str:
        return " ".join(self.summary.errors)


class Warehouse:
    """A warehouse, which the first `sync` makes. This object holds no lock and no open file.

    `path` is by default $CCETL_WAREHOUSE, else ccetl's folder in the platform's data folder.
    `warn` gets each warning. By default they go to the logger `ccetl`.
    """

    def __init__(self, path: AnyPath | None = None, *, warn: Callable[[str], None] | None = None) -> None:
        root = path or os.environ.get("CCETL_WAREHOUSE")
        self._folder = WarehouseFolder.at(Path(root) if root else None)
        self._warn = warn or _log_warning

    def __repr__(self) -> str:
        return f"Warehouse({str(self.path)!r})"

    @property
    def path(self) -> Path:
        return self._folder.root

    def sync(
        self,
        paths: AnyPath | Iterable[AnyPath] = (),
        *,
        source: str | None = None,
        jobs: int | None = None,
        export: AnyPath | None = None,
        label: str | None = None,
        on_progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> SyncSummary:
        """Load what is new in `paths`, which are by default config.toml's sources, else the usual and earlier ones.

        `source` names the machine that new files are from, and `jobs` limits the worker processes. `export` is a
        folder or bucket to export to afterwards, as it last was, and `label` is as in `export`. `on_progress` gets the
        bytes done and the bytes in all.
        """
        require_utf8(source)
        saved.check_label(label, has_export=bool(export))
        if jobs is not None and jobs < 1:
            raise UsageError(f"jobs must be 1 or more, not {jobs}.")
        places = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        exported = None

        def then_export(summary: Summary) -> None:
            nonlocal exported
            try:
                exported = self._export(export, None, label) if export else None
            except (CcetlError, OSError) as failure:
                summary.errors.append(f"The export failed. {message_of(failure)}")

        folder, warn = self._folder, self._warn
        loaded = sync(
            folder, places, source=source, jobs=jobs, warn=warn, on_progress=on_progress, afterwards=then_export
        )
        has_changed = leave_costs(folder)
        for path, reason in loaded.not_logs.items():
            warn(f"Left out {path}, which is no log that ccetl reads: {reason}.")
        for warning in about_unpriced(loaded.unpriced_models, folder.prices):
            warn(warning)
        if has_changed and folder.prices.exists() and not loaded.errors:
            from ccetl.jobs.reading import open_database
            from ccetl.model.query.unused_prices import unused_prices

            with open_database(folder, {}, warn) as database:
                for warning in (*unused_prices(database), *about_overrides(folder.prices)):
                    warn(warning)
        summary = SyncSummary(**vars(loaded), export=exported)
        if summary.errors:
            raise SyncError(summary)
        return summary

    def report(
        self, view: str | None = None, *, by: str | Iterable[str] = (), **filters: Unpack[Filters]
    ) -> "DuckDBPyRelation":
        """The rows of a view, or the totals `by` some names. They are copied, so nothing done later reaches them."""
        from ccetl.model.query.report_query import report_of

        views = all_views(self._folder.own_views)
        report = report_of(views, view, by)
        database = self._open(filters, views if view else None)
        query = report.query(database)
        database.prepare(query)
        database.execute(f"create temp table _report as {query}")
        return database.connection.table("_report")

    def connect(self, **filters: Unpack[Filters]) -> "DuckDBPyConnection":
        """An in-memory connection that has every view, over the latest commit. It locks nothing."""
        database = self._open_with_own_views(filters)
        database.prepare("show tables")
        return database.connection

    def explain(self, **filters: Unpack[Filters]) -> "Explanation":
        """Where the money went, by default in the last seven days that have calls, or in the whole `session`."""
        from ccetl.answers.insight import explanation

        return explanation.explain(self._open, filters)

    def advise(self, **filters: Unpack[Filters]) -> "Advice":
        """Changes to Claude Code's settings, by what each alone would have saved."""
        from ccetl.answers.insight import advice

        return advice.advise(self._open, filters)

    def shipped(self, *, git: AnyPath | Iterable[AnyPath] = (), **filters: Unpack[Filters]) -> "Shipped":
        """What became of the work in git. `git` names clones to read, besides the folders that the logs name."""
        from ccetl.answers.shipped import answer

        return answer.shipped(self._open, filters, [git] if isinstance(git, str | os.PathLike) else git)

    def export(
        self,
        folder: AnyPath,
        *,
        with_text: bool = False,
        views: str | Iterable[str] = (),
        label: str | None = None,
        **filters: Unpack[Filters],
    ) -> ExportSummary:
        """Write Parquet for BI tools, with no prompts or code unless `with_text` is set.

        `folder` can be in a bucket, as "s3://BUCKET/FOLDER" or "gs://BUCKET/FOLDER". `views` are exported beside the
        usual tables. `label` is what the source column says, in place of the host name.
        """
        return self._export(folder, saved.settings_of(filters, views, label, with_text=with_text))

    def _export(self, folder: AnyPath, settings: saved.Settings | None, label: str | None = None) -> ExportSummary:
        from ccetl.share.export.job import export
        from ccetl.share.export.tables import TABLES

        if clashes := own_views(self._folder.own_views).keys() & TABLES & {*(settings.views if settings else ())}:
            raise UsageError(f"Every export has a table {min(clashes)}. To export your view of that name, rename it.")
        opener = partial(self._open_with_own_views, but=TABLES)
        return export(self._folder, folder, settings, open_database=opener, warn=self._warn, label=label)

    def _open_with_own_views(self, filters: Filters, but: Collection[str] = ()) -> "Database":
        return self._open(filters, all_views(self._folder.own_views, but=but))

    def _open(self, filters: Filters, views: Views | None = None) -> "Database":
        from ccetl.jobs.reading import open_database

        return open_database(self._folder, filters, self._warn, views)


def _log_warning(message: str) -> None:
    import logging

    logging.getLogger("ccetl").warning(message)
