"""The pictures that were pasted into a session's prompts, as far as the page has room for them."""

import binascii
import re
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterator

from ccetl.answers.session_page.markup import Markup, element
from ccetl.base.sql_files import sql_text
from ccetl.formats.fields import record_in
from ccetl.model.query.database import Database
from ccetl.model.query.engine import streamed

LARGEST_IMAGE = 4_000_000
MOST_IMAGE_BYTES = 20_000_000
_DATA_URL = re.compile(r"data:image/[\w+.-]+;base64,")
# The bytes decide, and not the type that the log names. SVG is never shown, since it is markup.
_SIGNATURES = {"png": rb"\x89PNG", "jpeg": rb"\xff\xd8\xff", "gif": rb"GIF8", "webp": rb"RIFF....WEBP"}


def pasted_images(database: Database, session_id: str) -> dict[int, list[Markup]]:
    """By the position of their message, in order."""
    images, room = defaultdict(list), MOST_IMAGE_BYTES
    for position, raw in streamed(database.execute(sql_text("commands/show/images"), [session_id])):
        for data in map(_decoded, _encoded_in(record_in(raw))):
            kind = next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, data, re.DOTALL)), None)
            if kind and len(data) <= min(LARGEST_IMAGE, room):
                room -= len(data)
                source = f"data:image/{kind};base64,{b64encode(data).decode()}"
                images[position].append(element("img", src=source, alt="A pasted image"))
            else:
                why = f"of {len(data) / 1e6:.1f} MB, for which the page has no room" if kind else "that cannot be shown"
                images[position].append(element("p.note", f"[An image {why}]"))
    return images


def _encoded_in(record: object) -> Iterator[str]:
    """Clients give an image as an object with Base64 data, or as a data URL."""
    waiting = [record]
    while waiting:
        match value := waiting.pop():
            case {"type": "base64", "media_type": str(media_type), "data": str(data)}:
                if media_type.startswith("image/"):
                    yield data
            case dict():
                waiting += reversed(value.values())
            case list():
                waiting += reversed(value)
            case str() if start := _DATA_URL.match(value):
                yield value[start.end() :]


def _decoded(encoded: str) -> bytes:
    try:
        return b64decode(encoded, validate=True)
    except (binascii.Error, ValueError):  # A mask may have put stars in it.
        return b""
