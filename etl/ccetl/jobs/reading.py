"""The one way in for all that only reads: commands, exports and the Python interface."""

from dataclasses import replace
from pathlib import PureWindowsPath

from ccetl.base.errors import Warn
from ccetl.jobs.readiness import made_ready
from ccetl.model.pseudonyms.expressions import Pseudonyms, is_pseudonym
from ccetl.model.query.commit_tables import CommitTables
from ccetl.model.query.database import Database
from ccetl.model.query.filters import Filters, scope_of
from ccetl.model.query.ids import no_such_id, several_fit, whole_id
from ccetl.model.query.library import Views, shipped_views
from ccetl.model.query.scope import Scope
from ccetl.model.query.spending import with_narrow_usage
from ccetl.store.folder import WarehouseFolder


def open_database(
    warehouse: WarehouseFolder, filters: Filters, warn: Warn, views: Views | None = None, *, only_spending: bool = False
) -> Database:
    """The views of the latest commit, filtered. With `only_spending`, all but a narrow `usage` may be missing."""
    scope = scope_of(filters, warehouse.config().timezone)
    only_spending &= (scope.project, scope.repository, scope.session) == (None, None, None)
    only_spending &= not is_pseudonym(scope.source)
    warehouse, cache = made_ready(warehouse, warn, only_spending=only_spending)
    tables = CommitTables(warehouse, cache)
    views = with_narrow_usage(shipped_views()) if only_spending else views

    def opened(scope: Scope, views: Views | None = None) -> Database:
        return Database(warehouse, scope, filters.get("timezone"), tables, views)

    if any(map(is_pseudonym, (scope.project, scope.repository, scope.source))):  # As a dashboard's commands have them.
        with opened(Scope()) as everything:
            places = everything.execute("select distinct project, repository, source from sessions").fetchall()
        pseudonyms, names = Pseudonyms.of(warehouse), [name for place in places for name in place if name]
        given = scope.project, scope.repository, scope.source
        project, repository, source = (pseudonyms.original(name, names) for name in given)
        scope = replace(scope, project=project, repository=repository, source=source)
    for column, name in (("project", scope.project), ("repository", scope.repository)):
        if name is not None and name == PureWindowsPath(name).name:
            with opened(Scope(project=name) if column == "project" else Scope(repository=name)) as named:
                found = [path for (path,) in named.execute(f"select distinct {column} from sessions").fetchall()]
            if remark := several_fit(column, name, found):
                warn(remark)
    if (start := scope.session) is not None:
        with opened(Scope()) as everything:
            ids = [session_id for (session_id,) in everything.execute("select session_id from sessions").fetchall()]
        if session_id := whole_id(start, ids):
            scope = replace(scope, session=session_id)
        else:
            warn(no_such_id(start))
    return opened(scope, views)
