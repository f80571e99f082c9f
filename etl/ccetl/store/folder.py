"""A warehouse's folder: where things are, its lock, and its generations."""

import re
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, Literal

from ccetl.base.config import Config, read_config
from ccetl.base.errors import CcetlError, DamageError, UsageError
from ccetl.store import checksummed, disk, hints, ownership
from ccetl.store.facts import OLD_KEY_FILE, Facts, read_facts, write_facts
from ccetl.store.forgotten import Forgotten
from ccetl.store.generation import DRAFT_MARKER, FORMAT, Batch, Generation
from ccetl.store.location import root_at
from ccetl.store.locking import exclusive

_GENERATION_NAME = re.compile(r"gen-(\d+)")
_PASSING_KEY = secrets.token_hex(16)  # Serves one process, where there is no warehouse with a key of its own.
# "asked": a question found nothing left to load. "verified": `ccetl verify` found everything sound.
Event = Literal["asked", "verified"]


@dataclass(frozen=True)
class WarehouseFolder:
    root: Path
    temporary: Path | None = None  # A temporary warehouse whose generation is read in place of this one's.

    @classmethod
    def at(cls, root: Path | None) -> "WarehouseFolder":
        path = root_at(root)
        if re.search("[\ud800-\udfff]", str(path)):
            raise UsageError(f"DuckDB cannot open the path {str(path)!a}. Name a folder in plain UTF-8.")
        return cls(path)

    @property
    def catalog(self) -> Path:
        return self.root / "ccetl.duckdb"

    @property
    def prices(self) -> Path:
        return self.root / "prices.csv"

    @property
    def own_views(self) -> Path:
        return self.root / "views"

    @property
    def sync_log(self) -> Path:
        return self.root / "runs.jsonl"

    @property
    def scratch(self) -> Path:
        """Uncommitted work of whoever holds the lock."""
        return self.root / "scratch"

    @property
    def set_aside(self) -> Path:
        return self.root / "set-aside"

    def note(self, event: Event) -> None:
        """Keeps the time of an event as that of an empty file, which needs no lock. A read-only folder keeps none."""
        with suppress(OSError):
            (self.root / event).touch()

    def time_of(self, event: Event) -> float | None:
        return (self.root / event).stat().st_mtime if (self.root / event).exists() else None

    def config(self) -> Config:
        return read_config(self.root / "config.toml")

    def generation_folders(self) -> list[Path]:
        """Oldest first. The last is the current one."""
        root = self.temporary or self.root
        numbered = [
            (int(match[1]), name) for name in disk.names_in(root) if (match := _GENERATION_NAME.fullmatch(name))
        ]
        folders = [root / name for _, name in sorted(numbered) if (root / name).is_dir()]
        return folders if folders and ownership.is_warehouse(root) else []

    def half_forgotten(self) -> list[Path]:
        """Older generations that a `forget` would have deleted, had it not been killed after its switch."""
        *older, current = self.generation_folders() or [self.root]
        now = Generation(current)
        return [old for old in older if now.was_made_from(old) and Generation(old).forgotten != now.forgotten]

    def aside_folders(self) -> list[Path]:
        return [self.set_aside / name for name in disk.names_in(self.set_aside) if not name.startswith(".")]

    def side_folders(self) -> list[Path]:
        """Every folder that may hold parts, the current generation and copies such as `gen-0002 (1)` among them."""
        copies = [self.root / name for name in disk.names_in(self.root) if name.startswith("gen-")]
        return [*copies, *self.aside_folders()]

    def owns(self, folder: Path) -> bool:
        """Whether a side folder is ccetl's to delete. A link, or a copy that has been given a name, is the user's."""
        is_ours = folder.parent == self.set_aside or _GENERATION_NAME.fullmatch(folder.name) is not None
        return is_ours and folder.is_dir() and not folder.is_symlink()

    def new_aside_folder(self) -> Path:
        """A path that does not exist yet."""
        disk.make_folder(self.set_aside)
        return next(path for number in count(time.time_ns()) if not (path := self.set_aside / str(number)).exists())

    def put_aside(self, paths: Sequence[Path], base: Path) -> Path | None:
        """Move files to a new folder in `set-aside/`, where they lie as they did under `base`."""
        if not paths:
            return None
        folder = self.new_aside_folder()
        for path in paths:
            disk.make_folder((target := folder / path.relative_to(base)).parent)
            disk.rename(path, target)
        return folder

    def lost_markers(self, generation: Generation) -> list[Batch]:
        """The last batches, if they have parts and no marker, and no commit is under way or was killed."""
        unmarked = generation.unmarked_batches()[1]
        if not unmarked or any((self.scratch / name / DRAFT_MARKER).exists() for name in disk.names_in(self.scratch)):
            return []
        return [batch for batch in generation.unmarked_batches()[1] if batch in unmarked]

    def generation(self) -> Generation:
        generation = self.last_generation()
        if not generation.has_metadata:
            raise DamageError(generation.lost_metadata)
        return generation

    def last_generation(self) -> Generation:
        """The current generation, however little of it is there."""
        folders = self.generation_folders()
        if not folders:
            raise CcetlError(f"There is no warehouse at {self.root}. Run `ccetl sync` to make one.")
        generation = Generation(folders[-1], 0 if self.temporary else self.hints().committed.get(folders[-1].name, 0))
        if generation.format > FORMAT:
            raise CcetlError(
                f"The warehouse at {self.root} has format {generation.format}, and this ccetl reads up to {FORMAT}. "
                "Upgrade ccetl. Nothing was changed."
            )
        return generation

    def draft_generation(self, forgotten: Forgotten) -> Generation:
        from ccetl.store import parts

        return Generation.create(parts.new_folder(self.scratch), parts.stage_schemas(self.scratch), forgotten)

    def adopt(self, draft: Generation) -> Generation:
        """Make a draft the current generation, in one rename."""
        number = 1 + max((int(folder.name.removeprefix("gen-")) for folder in self.generation_folders()), default=0)
        name = f"gen-{number:04}"
        # What is known of a generation that once had this name is not true of the new one.
        committed = {known: last for known, last in self.hints().committed.items() if known != name}
        self.hint(committed=committed, checked=hints.all_checked(name), unmendable=[])
        disk.barrier(self.root)
        disk.rename(draft.root, self.root / name)
        return self.generation()

    def hints(self) -> hints.Hints:
        return hints.parse_hints(disk.read(self.root / hints.FILE_NAME))

    def hint(self, **changes: Any) -> None:
        """Change some of the hints. The lock must be held."""
        if (after := replace(self.hints(), **changes)) != self.hints():
            self.remember()  # An earlier format has its facts in the file that is about to be replaced.
            disk.overwrite(self.root / hints.FILE_NAME, checksummed.dumps(vars(after)))

    def facts(self) -> Facts:
        return read_facts(self.root) or Facts()

    def remember(self, **changes: Any) -> None:
        """Change some of the facts, and see that both copies are sound. The lock must be held."""
        facts = self.facts()
        write_facts(self.root, replace(facts, **{"key": facts.key or secrets.token_hex(16), **changes}))
        if (self.root / OLD_KEY_FILE).exists():
            disk.delete(self.root / OLD_KEY_FILE)

    def key(self) -> str:
        """Goes into the pseudonyms of paths and secrets, so that no one else can confirm a guess at one."""
        return self.facts().key or _PASSING_KEY

    def default_label(self) -> str:
        """The host name when the warehouse was first used, since a laptop's changes with its network."""
        import socket

        label = self.facts().default_label or socket.gethostname().partition(".")[0]
        self.remember(default_label=label)
        return label

    def make_folder(self) -> None:
        """Refuses a folder that is neither empty nor provably a warehouse, since ccetl deletes files in it."""
        if self.root.is_file():
            raise CcetlError(f"{self.root} is a file. A warehouse is a folder.")
        # In this order, since another first sync may be filling the folder meanwhile.
        others = ownership.foreign_names(self.root)
        if ownership.is_warehouse(self.root):
            return
        if others:
            raise CcetlError(
                f"{self.root} is no warehouse, and already holds {others[0]}. Name a new or empty folder instead."
            )
        disk.make_folder(self.root)
        disk.make_private(self.root)

    @contextmanager
    def lock(self, on_wait: Callable[[str], None], *, waits: bool = True) -> Iterator[None]:
        with exclusive(self.root / ownership.LOCK_FILE, on_wait, waits=waits):
            try:
                yield
            except BaseException as error:
                if isinstance(error, OSError) and error.errno and not error.filename:
                    error.filename = str(self.root)  # A failed write does not say where.
                with suppress(OSError):
                    self._clear_scratch()
                raise

    def _clear_scratch(self) -> None:
        """It may be what has filled the disk. The marker of a commit that was cut short explains its parts."""
        for name in disk.names_in(self.scratch):
            if not (self.scratch / name / DRAFT_MARKER).exists():
                disk.delete(self.scratch / name)
                continue
            for part in (self.scratch / name).glob("*.parquet"):
                disk.delete(part)
        self.scratch.rmdir()
