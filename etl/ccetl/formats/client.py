"""What ccetl asks of a client. Its folder answers with a subclass, which `registry.py` lists.

Every sync imports each subclass, so a subclass imports its parser only when it has bytes to parse.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from ccetl.formats.fields import Record
from ccetl.formats.file_states import FileStates
from ccetl.formats.rows import Rows


class Role(IntEnum):
    """What a path says that a file is. Of several clients' answers, the highest stands."""

    OTHER = auto()
    LOG = auto()  # If its content agrees.
    LOG_OR_SIDE = auto()
    SIDE = auto()


class Placement(NamedTuple):
    role: Role
    session_id: str | None
    relative_path: str


class Abilities(NamedTuple):
    """What a client's logs can tell. SQL reads these from the view `clients`, so that no query names a client."""

    has_cache_rules: bool = False
    has_advice: bool = False
    has_placeholder_counts: bool = False
    has_anonymous_captures: bool = False
    saves_outputs: bool = False


class Opening(NamedTuple):
    session_id: str | None = None
    cwd: str | None = None


class Parsed(NamedTuple):
    length: int  # The bytes after this many are an unfinished value.
    carry: str
    session_id: str | None
    cwd: str | None
    is_capture: bool = False


class Share(NamedTuple):
    data: bytes
    mtime_ns: int


class StoredFile(Protocol):
    """What a client may ask about a file in the warehouse."""

    @property
    def path(self) -> str: ...
    @property
    def relative_path(self) -> str: ...
    @property
    def session_id(self) -> str | None: ...
    @property
    def is_captured(self) -> bool: ...


File = TypeVar("File", bound=StoredFile)


def places_named_by(variable: str) -> list[Path]:
    """A client takes one path, which may hold a comma. Other tools have taught people to write a list."""
    setting = os.environ.get(variable, "")
    names = [setting] if os.path.isdir(os.path.expanduser(setting)) else [name.strip() for name in setting.split(",")]
    return [Path(os.path.expanduser(name)) for name in names if name]


class Client(ABC):
    """A program that writes logs. Paths given as text are absolute, with forward slashes."""

    name: str  # As the column `client` has it.
    title: str  # As messages have it.
    abilities = Abilities()
    logs_crlf_as_lf = False  # Whether a file's text loses its carriage returns on the way into a log.
    days_kept: int | None = None  # The age at which it deletes its logs.
    folder_variable = ""  # The environment variable that gives it another folder.
    shared_file = ""  # The name of the file that `shares_of` takes apart.

    # Its places.

    def usual_places(self) -> list[Path]:
        """Where it keeps its logs on this machine. The first need not exist."""
        return self.configured_places() or self.default_places()

    def configured_places(self) -> list[Path]:
        """Those that its environment variable names, which a scheduler does not pass on."""
        return places_named_by(self.folder_variable)

    def default_places(self) -> list[Path]:
        return []

    def session_roots(self) -> list[Path]:
        """The folders in which it makes a new place for each session."""
        return []

    def log_folders(self, folder: str, names: Collection[str]) -> tuple[str, ...]:
        """If a folder that holds `names` is its own, the only ones to open there: the others hold credentials."""
        return ()

    def explain_guess(self, folder: str, names: Collection[str]) -> str | None:
        """A warning, if `log_folders` cannot be sure that the folder is its own, and may be passing logs over."""
        return None

    def is_log_folder(self, name: str) -> bool:
        """Whether `place_of` goes by a folder of this name, which must then keep it when it is a link."""
        return False

    def explain_no_logs(self, folder: Path) -> str | None:
        """Where to look instead, if a folder that gave no log is one of its own."""
        return None

    def resume_command(self, session_id: str) -> list[str] | None:
        """What goes on with a session, when it is run in the session's directory."""
        return None

    # Its layout.

    @abstractmethod
    def place_of(self, path: str, root: str) -> Placement:
        """What a file's path says about it. `root` is the folder that the file was found under."""

    def is_compressed(self, path: str) -> bool:
        """Whether a log is one that it has packed with Zstandard, adding `.zst` to the name."""
        return False

    def shares_of(self, path: str) -> Mapping[str, Share]:
        """The lines of each session in its `shared_file`, by the session's id.

        As files of their own, they are excluded, forgotten and resolved with their sessions.
        """
        return {}

    def restored_path(self, file: StoredFile, project: str | None) -> str | None:
        """Where it would look for a file, from its own folder. `project` is the working directory of its session."""
        return None

    def project_folder_of(self, file: StoredFile) -> str | None:
        """The folder that a file lies in, if it keeps one for each project."""
        return None

    def project_folder_name(self, project: str) -> str:
        """What it names the folder of a project. This and the one above leave off any hash that ends a long name."""
        return project

    def is_subagent_file(self, file: StoredFile) -> bool:
        return False

    def earlier_logs(self, first_record: Record, files: Iterable[File]) -> list[File]:
        """Those of `files` that hold the history which a log goes on from. The client needs them to resume it."""
        return []

    def companions(self, file: StoredFile) -> tuple[str, ...]:
        """The paths of files that belong to a log and name no session."""
        return ()

    # Its records.

    @abstractmethod
    def is_log_record(self, record: Record) -> bool:
        """Whether a record shows that its file is one of this client's logs."""

    @abstractmethod
    def opening_of(self, record: Record) -> Opening:
        """The session and working directory that a record names."""

    def is_header(self, record: Record) -> bool:
        """Whether the lines after this record cannot be read without it. Forgetting by age keeps such a first line."""
        return False

    def file_states(self, record: Record, path: str) -> list[FileStates]:
        """What the record that a note on a file points to may show of that file. The note's key tells which."""
        return []

    def changed_lines(self, record: Record, path: str) -> list[str]:
        """The lines of a diff that the same record shows for that file, each starting with its `+` or `-`."""
        return []

    def diff_of(self, arguments: Record, before: str | None) -> str | None:
        """What a call that edits files asks for, as a diff. `before` is the file that it overwrote, if known."""
        return None

    def record_name(self, record_type: str, subtype: str | None) -> str:
        """What a message calls a kind of record."""
        return record_type

    @abstractmethod
    def parse_log(self, data: bytes, *, file_id: int, path: str, offset: int, carry: str, rows: Rows) -> Parsed:
        """Add the rows of `data`, which starts at `offset` in its file. `carry` is empty at offset 0."""

    def parse_side_file(self, data: bytes, *, file_id: int, path: str, rows: Rows) -> None:  # noqa: B027
        """Add what a file that is no log says. Its bytes are kept in any case."""
