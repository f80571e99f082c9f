"""JSON objects that carry their own checksum, so that damage is noticed and never taken for a value."""

from typing import Any

import orjson
from xxhash import xxh3_64_hexdigest


def digest(content: bytes) -> str:
    return xxh3_64_hexdigest(content)


def dumps(fields: dict[str, Any]) -> bytes:
    """On one line, with the checksum as a last field, `digest`."""
    return orjson.dumps(fields | {"digest": digest(orjson.dumps(fields, default=list))}, default=list)


def loads(content: bytes, *, needs_digest: bool = True) -> dict[str, Any] | None:
    """The fields without `digest`, or None if they are damaged. Formats 1 and 2 wrote no digest."""
    try:
        fields = orjson.loads(content)
        if not isinstance(fields, dict) or "digest" not in fields:
            return fields if isinstance(fields, dict) and not needs_digest else None
        return fields if fields.pop("digest") == digest(orjson.dumps(fields)) else None
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return None
