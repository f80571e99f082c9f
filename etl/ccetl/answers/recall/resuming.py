"""The shell command that goes on with a session, and that first brings its log back if the client has deleted it."""

import os
from pathlib import Path
from typing import NamedTuple

from ccetl.base.host.shell import command_line
from ccetl.formats.client import Client
from ccetl.formats.registry import client_named
from ccetl.model.query.database import Database
from ccetl.store.location import root_at


class Transcript(NamedTuple):
    path: str
    relative_path: str
    session_id: str | None
    is_captured: bool = False


class Resumption(NamedTuple):
    command: str
    restore_command: str | None  # To run first.


def resumption(database: Database, client_name: str, session_id: str, project: str | None) -> Resumption | None:
    """None if no transcript is stored that the client could go on with."""
    client = client_named(client_name)
    words = client.resume_command(session_id)
    query = (
        "select path, relative_path, session_id from files where session_id = ? and kind = 'transcript' and is_current"
    )
    logs = [Transcript(**row) for row in database.rows(query, [session_id])]
    wanted = {log: place for log in logs if (place := client.restored_path(log, project))}
    if not words or not wanted or session_id.startswith("-"):  # The client would take that for a flag.
        return None
    usual = client.usual_places()[0]
    # A second account has a folder of its own, which the session should stay in.
    own = [folder for log, place in wanted.items() if (folder := _own_folder(client, log.path, place))]
    holding = [folder for folder in (usual, *own) if any(os.path.isfile(folder / place) for place in wanted.values())]
    folder = [*holding, *own, usual][0]
    resume = command_line(words, {} if folder.resolve() == usual.resolve() else {client.folder_variable: str(folder)})
    if project and not project.startswith("-"):
        resume = f"{command_line(['cd', project])}{';' if os.name == 'nt' else ' &&'} {resume}"
    root = database.warehouse.root
    restore = ["ccetl", "restore", str(folder), "--session", session_id]
    restore += [] if root == root_at(None) else ["--warehouse", str(root)]
    return Resumption(resume, None if holding else command_line(restore))


def _own_folder(client: Client, path: str, place: str) -> Path | None:
    """The folder that a log was loaded from, if that is still one of the client's own."""
    folder = path.removesuffix(f"/{place}")
    try:
        return Path(folder) if client.log_folders(folder, os.listdir(folder)) else None
    except OSError:
        return None
