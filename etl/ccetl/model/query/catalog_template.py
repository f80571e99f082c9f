"""A catalog that holds the library and no data. Copying it takes a tenth of the time of binding every view again.

It is the compiled form of the SQL files, so it is kept where Python keeps compiled modules. If that folder cannot be
written to, it is simply made again for each new catalog.
"""

import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

from ccetl.store import checksummed

_FOLDER = Path(cache_from_source(__file__)).parent
_KEPT = 4


def copy_template(version: str, target: Path, make: Callable[[Path], None]) -> None:
    """`make` writes the template of that version, where there is none yet."""
    saved = _FOLDER / f"catalog-{version}.bin"
    content, digest = b"", b""
    with suppress(OSError):
        digest, _, content = saved.read_bytes().partition(b"\n")
    if digest == checksummed.digest(content).encode():
        target.write_bytes(content)
        return
    make(target)
    with suppress(OSError):
        _FOLDER.mkdir(exist_ok=True)
        for old in sorted(_FOLDER.glob("catalog-*"), key=os.path.getmtime)[: -_KEPT + 1]:
            old.unlink()
        content, draft = target.read_bytes(), saved.with_suffix(f".{secrets.token_hex(4)}")
        draft.write_bytes(checksummed.digest(content).encode() + b"\n" + content)
        draft.replace(saved)
