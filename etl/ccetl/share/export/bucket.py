"""Exports in S3 or Cloud Storage, through pyarrow and its usual credentials. This is ccetl's only network call."""

import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
from platformdirs import user_cache_path
from pyarrow import fs

from ccetl.base.errors import CcetlError
from ccetl.model.pseudonyms.expressions import fingerprint
from ccetl.share.export.address import BucketAddress
from ccetl.store import disk
from ccetl.store.locking import exclusive

_RETRY_SECONDS = 15
_REQUEST_BYTES = 16 << 20
_SECRET_VARIABLE = re.compile(r"(AWS|GOOGLE)_.*(KEY|KEY_ID|TOKEN)")


class Bucket:
    """Does what a `Folder` does. An object appears whole or not at all."""

    def __init__(self, address: BucketAddress) -> None:
        self.address = address

    def __str__(self) -> str:
        return str(self.address)

    def describe(self, name: str) -> str:
        return f"{self.address.scheme}://{self._path(name)}".rstrip("/")

    def sizes(self) -> dict[str, int]:
        with self._errors():
            found = self._files.get_file_info(fs.FileSelector(self.address.path, allow_not_found=True, recursive=True))
        return {info.path.removeprefix(self._path("")): info.size for info in found if info.is_file}

    own_sizes = sizes

    def read(self, name: str) -> bytes | None:
        with self._errors(), suppress(FileNotFoundError), self._download(name) as stream:
            return bytes(stream.read())
        return None

    def fetch(self, name: str, scratch: Path) -> Path | None:
        """The file on a local disk."""
        copy = scratch / secrets.token_hex(8)
        with self._errors(), suppress(FileNotFoundError), self._download(name) as stream, copy.open("wb") as file:
            shutil.copyfileobj(stream, file, _REQUEST_BYTES)
            return copy
        return None

    def write(self, name: str, data: bytes) -> None:
        with self._errors(), self._upload(name) as stream:
            stream.write(data)

    def put(self, draft: Path, name: str) -> None:
        with draft.open("rb") as file, self._errors(), self._upload(name) as stream:
            shutil.copyfileobj(file, stream, _REQUEST_BYTES)

    def move(self, name: str, new_name: str) -> None:
        """The server copies, so nothing is uploaded twice."""
        with self._errors():
            self._files.copy_file(self._path(name), self._path(new_name))
        self.delete(name)

    def delete(self, name: str) -> None:
        with self._errors(), suppress(FileNotFoundError):
            self._files.delete_file(self._path(name))

    @contextmanager
    def workspace(self, on_wait: Callable[[str], None]) -> Iterator[Path]:
        """An export belongs to one warehouse, so a lock on its machine keeps two uploads apart."""
        cache = user_cache_path("ccetl", appauthor=False)
        disk.make_folder(cache)
        lock = cache / f"upload-{fingerprint(self.describe(''))}.lock"
        with exclusive(lock, on_wait), TemporaryDirectory(prefix="ccetl-") as drafts:
            yield Path(drafts)

    @cached_property
    def _files(self) -> Any:
        address = self.address.with_endpoint()
        if address.scheme == "gs":  # Google's client would go on trying for 15 minutes.
            address = replace(address, options=(*address.options, ("retry_limit_seconds", str(_RETRY_SECONDS))))
        return fs.FileSystem.from_uri(f"{address.scheme}://{address.path.partition('/')[0]}{address.query}")[0]

    def _download(self, name: str) -> Any:
        return self._files.open_input_stream(self._path(name), compression=None)

    def _upload(self, name: str) -> Any:
        return self._files.open_output_stream(self._path(name), compression=None)

    def _path(self, name: str) -> str:
        return f"{self.address.path}/{name}"

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException) as error:
            # A server may quote the request that it refuses.
            reason = " ".join(str(error).split())
            for name, value in os.environ.items():
                if value and _SECRET_VARIABLE.fullmatch(name):
                    reason = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", f"${name}", reason)
            raise CcetlError(f"{self} cannot be used. Check the address and your credentials. {reason}") from None
