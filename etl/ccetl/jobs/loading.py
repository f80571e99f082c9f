"""Lists some sources and stores what is new in them. A sync and a question both begin with this.

Most of them find nothing new, so the code that plans and parses is imported only where it is used.
"""

import marshal
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from xxhash import xxh3_128_hexdigest

from ccetl.base.errors import Warn
from ccetl.base.host.paths import real_path
from ccetl.base.wording import counted, first_few
from ccetl.formats.registry import explain_no_logs
from ccetl.ingest.discover import Listing, list_files
from ccetl.ingest.load.tally import Tally
from ccetl.jobs.sources import label_of
from ccetl.store.cursor import Cursor
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import Generation
from ccetl.store.hints import Skipped
from ccetl.store.location import limit_readings

if TYPE_CHECKING:
    from ccetl.ingest.load.plan import Plan

OnProgress = Callable[[int, int], None]  # Bytes done, and bytes in all.
_BY_VALUE = 2  # The last version of marshal's format in which equal values always give equal bytes.


@dataclass
class Summary:
    """What one sync did. `sync --json` prints these fields."""

    files: int = 0
    bytes: int = 0
    records: int = 0
    responses: int = 0
    tool_calls: int = 0
    malformed: int = 0
    repaired: int = 0
    oversized: int = 0
    unknown_types: dict[str, int] = field(default_factory=dict)
    unpriced_models: list[str] = field(default_factory=list)
    other_files: int = 0
    excluded_files: int = 0
    not_logs: dict[str, str] = field(default_factory=dict)
    kept_out: list[str] = field(default_factory=list)  # Forgotten sessions that have new work.
    errors: list[str] = field(default_factory=list)


def damaged_records(summary: Summary) -> str:
    """Such as "2 malformed, 1 repaired". Empty if every record was sound."""
    counts = {"malformed": summary.malformed, "repaired": summary.repaired, "oversized": summary.oversized}
    return ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)


class Load:
    """The listing is made at once, and needs no lock.

    Places that `are_named` must each hold a log. For a sync, one of the places must hold a log, or must once have.
    """

    def __init__(
        self,
        warehouse: WarehouseFolder,
        places: Sequence[Path],
        warn: Warn,
        *,
        are_named: bool,
        is_for_a_question: bool = False,
    ) -> None:
        self._is_for_a_question = is_for_a_question
        self.summary, self.has_logs = Summary(), False
        self.start_offsets: dict[int, int] = {}  # Where the new bytes of each file begin.
        self._warehouse, self._warn, self._are_named = warehouse, warn, are_named
        self._exclude, self._tally = warehouse.config().exclude, Tally()
        self._places, self._listing, self._listed_after, self._inputs = places, Listing(), "", ""
        self._list()
        self._skipped: Skipped | None = None  # Set once a next load of the same listing would have nothing to do.

    def places_with_files(self) -> list[Path]:
        return [place for place, paths in self._listing.paths_by_source.items() if paths]

    def is_idle(self, generation: Generation) -> bool:
        """It reads no cursor, so that it is as quick in the tenth year as in the first month."""
        settled = self._warehouse.hints().settled
        if not settled or settled["digest"] != self._digest(generation):
            return False
        if self._are_named and not all(self._listing.paths_by_source.values()):
            return False
        self.summary, self.has_logs = Summary(**settled["skipped"]), True
        return True

    def new_files(self, generation: Generation) -> int:
        from ccetl.ingest.load.plan import Planner

        planner = Planner(list(generation.cursors().values()), "", self._exclude, generation.forgotten)
        return sum(not task.cursor.source for task in planner.plan(self._listing.files.values()).tasks)

    def run(self, generation: Generation, on_progress: OnProgress, jobs: int | None = None) -> None:
        """Under the lock."""
        from ccetl.ingest.load.exclusion import excluded_files
        from ccetl.ingest.load.plan import Planner

        if self._listed_after != _head_of(generation):  # An older listing would make a file seem to have shrunk.
            self._list()
        # The listing and the cursors are gone by the time that resolving needs the memory.
        listing, self._listing = self._listing, Listing()
        cursors = self._cursors(generation, listing)
        plan = Planner(cursors, "", self._exclude, generation.forgotten).plan(listing.files.values())
        self._label(plan, listing, cursors, generation)
        skipped = Skipped(
            other_files=plan.other_files,
            excluded_files=plan.excluded_files,
            not_logs=plan.not_logs,
            kept_out=sorted(plan.kept_out),
        )
        self.summary = Summary(**skipped)
        self.start_offsets = {task.cursor.file_id: task.cursor.offset for task in plan.tasks}
        is_settled = self._check_sources(listing, plan, cursors)
        try:
            is_settled &= self._store(plan, generation, jobs, on_progress)
        finally:
            self._count()
        for guess in listing.guesses:
            self._warn(guess)
        for path, reason in sorted((listing.unreadable | plan.unreadable).items()):
            self.summary.errors.append(f"Could not read {path}: {reason}.")
        if stored := excluded_files(self._exclude, cursors):
            self._warn(f"{counted(len(stored), 'file')} of excluded projects were stored before. See `ccetl forget`.")
        self.summary.errors += [
            f"A stored agent turns out to belong to a forgotten session. Run `ccetl forget --session {name}`."
            for name in sorted(plan.forgotten_late)
        ]
        self._skipped = skipped if is_settled else None

    def settle(self, generation: Generation) -> None:
        """Under the lock, and last."""
        if self._skipped is not None and not self.summary.errors:
            self._warehouse.hint(settled={"digest": self._digest(generation), "skipped": self._skipped})

    def _list(self) -> None:
        root = self._warehouse.root
        self._listed_after = _head_of(self._warehouse.generation()) if self._warehouse.generation_folders() else ""
        self._listing = list_files(self._places, skip=root)
        self._listing.files |= list_files([limit_readings(root)], skip=root).files
        self._inputs = _digest_of(self._listing, self._exclude)

    def _digest(self, generation: Generation) -> str:
        """Changes whenever a load could have anything to do."""
        return f"{self._inputs} {_head_of(generation)}"

    def _cursors(self, generation: Generation, listing: Listing) -> list[Cursor]:
        """A question reads only those of the listed files. Exclusions need them all, to know a file's relatives."""
        if self._is_for_a_question and not (self._exclude or generation.forgotten.has_sessions):
            return list(generation.cursors_for({path: file.mtime_ns for path, file in listing.files.items()}).values())
        return list(generation.cursors().values())

    def _label(self, plan: "Plan", listing: Listing, cursors: list[Cursor], generation: Generation) -> None:
        places, sources = self._warehouse.facts().places, listing.paths_by_source
        new = {task.cursor.path for task in plan.tasks if not task.cursor.source}
        by_path = dict.fromkeys(new, self._warehouse.default_label())
        for place in sorted(sources, key=lambda place: len(real_path(place))):  # The innermost wins.
            if paths := new.intersection(sources[place]):
                given = places[root]["label"] if (root := real_path(place)) in places else None
                label = given or label_of(place, sources, cursors)
                if label := label or label_of(place, sources, list(generation.cursors().values())):
                    by_path |= dict.fromkeys(paths, label)
        now = time.time_ns() // 1000
        for number, task in enumerate(plan.tasks):
            if not task.cursor.source:
                cursor = task.cursor._replace(source=by_path[task.cursor.path], stored_at=now)
                plan.tasks[number] = task._replace(cursor=cursor)

    def _store(self, plan: "Plan", generation: Generation, jobs: int | None, on_progress: OnProgress) -> bool:
        """Returns whether every file was as the plan had seen it."""
        from ccetl.ingest.load.workers import run_tasks

        total, is_stale = sum(task.new_bytes for task in plan.tasks), False
        if plan.tasks:
            on_progress(0, total)
        for loaded in run_tasks(plan.tasks, self._warehouse.scratch, jobs):
            if loaded.staged:
                generation.commit(loaded.staged)
            self._tally.add(loaded.tally)
            plan.unreadable |= loaded.unreadable
            is_stale |= loaded.is_stale
            on_progress(self._tally.bytes, total)
        return not is_stale

    def _check_sources(self, listing: Listing, plan: "Plan", cursors: list[Cursor]) -> bool:
        """Finding nothing is an error, unless the place has given logs before. Returns whether all have some."""
        facts = self._warehouse.facts()
        known = set(facts.sources)
        barren, emptied = [], []
        for place, paths in listing.paths_by_source.items():
            root = real_path(place)
            if not plan.logs.isdisjoint(paths):
                known.add(root)
                self.has_logs = True
            elif root in known or any(f"{cursor.path}/".startswith(f"{root}/") for cursor in cursors if cursor.is_log):
                emptied.append(place)
            elif root not in listing.unreadable and plan.unreadable.keys().isdisjoint(paths):
                barren.append(place)
        self._warehouse.remember(places=facts.with_places(sorted(known), has_given_logs=True))
        if self._is_for_a_question:
            return self.has_logs
        if self._are_named or not (self.has_logs or emptied):
            self.summary.errors += [explain_no_logs(place) for place in barren]
        if self._are_named or not self.has_logs:
            for place in emptied:
                self._warn(f"{place} has no logs any more. What was loaded from it is kept.")
            return not emptied
        return True

    def _count(self) -> None:
        tally, summary = self._tally, self.summary
        summary.files, summary.bytes, summary.records = len(tally.file_ids), tally.bytes, tally.records
        summary.malformed, summary.repaired = tally.statuses["malformed"], tally.statuses["repaired"]
        summary.oversized, summary.unknown_types = (
            tally.statuses["oversized"],
            dict(sorted(tally.unknown_types.items())),
        )


def kept_out_remark(summary: Summary) -> str | None:
    """Totals are lower than what was spent for as long as the client has such a log."""
    if not summary.kept_out:
        return None
    names = first_few([session_id[:8] for session_id in summary.kept_out], 3)
    sessions = "a session that was" if len(summary.kept_out) == 1 else "sessions that were"
    return f"New work in {sessions} forgotten ({names}) is not loaded, and is in no total."


def _head_of(generation: Generation) -> str:
    last = generation.live_batches()[-1].last
    return f"{generation.root.name} {last}" if last else ""


def _digest_of(listing: Listing, exclude: tuple[str, ...]) -> str:
    """A place with no file does not count, so that a sync and a question agree."""
    places = sorted(str(place) for place, paths in listing.paths_by_source.items() if paths)
    files = sorted(map(tuple, listing.files.values()))
    return xxh3_128_hexdigest(marshal.dumps((places, files, listing.unreadable, listing.guesses, exclude), _BY_VALUE))
