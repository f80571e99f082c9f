"""The clients that ccetl reads. Code outside `formats/` reaches a client only through here."""

import os
from collections.abc import Collection
from pathlib import Path

from ccetl.base.errors import CcetlError
from ccetl.base.host.paths import native
from ccetl.formats.claude_code.client import ClaudeCode
from ccetl.formats.client import Client, Share
from ccetl.formats.codex.client import Codex
from ccetl.formats.status_line.client import StatusLine

# From the loosest layout to the strictest: of those that take a path for a log's, the last is believed.
CLIENTS: dict[str, Client] = {
    client.name: client
    for client in (
        StatusLine(),
        ClaudeCode(),
        Codex(),
    )
}
_SHARERS = {client.shared_file: client for client in CLIENTS.values() if client.shared_file}


def client_named(name: str) -> Client:
    if name not in CLIENTS:
        raise CcetlError(f"This ccetl cannot read the logs of '{name}', which a newer one stored. Upgrade ccetl.")
    return CLIENTS[name]


def coding_clients() -> list[Client]:
    """The clients that call models. The status line writes a log too, but has no folder of its own."""
    return [client for client in CLIENTS.values() if client.default_places()]


def usual_places() -> list[Path]:
    """The folders to read when the user names none."""
    return [place for client in CLIENTS.values() for place in client.usual_places()]


def owner_of(folder: str, names: Collection[str]) -> tuple[Client, tuple[str, ...]] | None:
    """The client whose own folder this is, and the only names to open in it."""
    for client in CLIENTS.values():
        if wanted := client.log_folders(folder, names):
            return client, wanted
    return None


def shares_in(path: str) -> dict[str, Share] | None:
    """For a file that many sessions write to, the share of each, by the path that it is stored under."""
    if client := _SHARERS.get(path.rpartition("/")[2]):
        return {f"{path}#{session_id}": share for session_id, share in client.shares_of(path).items()}
    return None


def on_disk_at(path: str) -> str:
    """The file that holds the bytes of a stored path."""
    whole = path.rpartition("#")[0]
    return whole if whole.rpartition("/")[2] in _SHARERS else path


def share_at(path: str) -> bytes | None:
    """The bytes of a path that `shares_in` gave. None for any other."""
    whole, _, session_id = path.rpartition("#")
    if client := _SHARERS.get(whole.rpartition("/")[2]):
        return client.shares_of(whole).get(session_id, Share(b"", 0)).data
    return None


def explain_no_logs(place: Path) -> str:
    """Why a place gave no log, and where to look instead."""
    if not os.path.exists(native(place)):
        return f"{place} does not exist."
    titles = " or ".join(client.title for client in coding_clients())
    if os.path.isfile(native(place)):
        return f"{place} is not a {titles} log."
    hints = filter(None, (client.explain_no_logs(place) for client in CLIENTS.values()))
    return next(hints, f"{place} holds no {titles} logs.")
