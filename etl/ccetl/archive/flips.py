"""Finds the one flipped bit in a part. Parquet's checksum of a page says where, and the marker's digest proves it."""

import zlib
from collections.abc import Collection, Iterator
from itertools import chain, islice

from xxhash import xxh3_64

_MAGIC_BYTES = 4
_MOST_GUESSED_BYTES = 16 << 10  # Headers and the footer have no checksum, so each of their bits is tried.
_PAGE_SIZE, _PAGE_CHECKSUM = 3, 4  # Fields of a page's header.
_STEP = [zlib.crc32(bytes([byte])) ^ zlib.crc32(b"\0") for byte in range(256)]
_BYTE_BY_TOP = {step >> 24: byte for byte, step in enumerate(_STEP)}
_BIT_BY_STEP = {_STEP[1 << bit]: bit for bit in range(8)}


def unflipped(content: bytes, digests: Collection[int]) -> bytes | None:
    """The content that has one of the digests, if a single bit is all that differs."""
    flips, unchecked, position = [], [range(_MAGIC_BYTES)], _MAGIC_BYTES
    for start, end, checksum in _pages(content):
        if difference := zlib.crc32(content[start:end]) ^ checksum:
            if not (flip := _flip_behind(difference, end - start)):
                break  # Its header may be what is wrong, and then nothing after it can be found.
            flips.append((start + flip[0], flip[1]))
        unchecked.append(range(position, start))
        position = end
    guessed = islice(chain(*unchecked, range(position, len(content))), _MOST_GUESSED_BYTES)
    for places in (flips, ((at, bit) for at in guessed for bit in range(8))):
        if mended := _proved(bytearray(content), iter(places), digests):
            return mended
    return None


def _proved(content: bytearray, places: Iterator[tuple[int, int]], digests: Collection[int]) -> bytes | None:
    """The places are in order, so that what lies before one is hashed only once."""
    before, done, view = xxh3_64(), 0, memoryview(content)
    for at, bit in places:
        before.update(view[done:at])
        digest, done = before.copy(), at
        content[at] ^= 1 << bit
        digest.update(view[at:])
        if digest.intdigest() in digests:
            return bytes(content)
        content[at] ^= 1 << bit
    return None


def _flip_behind(difference: int, length: int) -> tuple[int, int] | None:
    """A CRC is linear: a flip changes it by the CRC of that bit and the zeros after it. This takes the zeros off."""
    for at in range(length - 1, -1, -1):
        if difference in _BIT_BY_STEP:
            return at, _BIT_BY_STEP[difference]
        byte = _BYTE_BY_TOP[difference >> 24]
        difference = (difference ^ _STEP[byte]) << 8 | byte
    return None


def _pages(content: bytes) -> Iterator[tuple[int, int, int]]:
    """Each page's start, end and checksum. pyarrow shows no page, and the footer may be what is damaged."""
    position = _MAGIC_BYTES
    while True:
        try:
            header, start = _struct(content, position)
            position, checksum = start + header[_PAGE_SIZE], header[_PAGE_CHECKSUM] & 0xFFFFFFFF
        except (LookupError, RecursionError):
            return
        if not start <= position <= len(content):
            return
        yield start, position, checksum


def _struct(content: bytes, at: int) -> tuple[dict[int, int], int]:
    """The numbers in a struct of Thrift's compact protocol, and its end. It knows the types that a header has."""
    numbers, field = {}, 0
    while tag := content[at]:
        field, kind, at = field + (tag >> 4), tag & 15, at + 1
        if kind in (5, 6):
            zigzag, at = _varint(content, at)
            numbers[field] = (zigzag >> 1) ^ -(zigzag & 1)
        elif kind == 8:
            at = sum(_varint(content, at))
        elif kind == 12:
            at = _struct(content, at)[1]
        elif kind not in (1, 2):
            raise LookupError(kind)
    return numbers, at + 1


def _varint(content: bytes, at: int) -> tuple[int, int]:
    value = 0
    for length, byte in enumerate(content[at : at + 10]):
        value |= (byte & 127) << 7 * length
        if byte < 128:
            return value, at + length + 1
    raise LookupError(at)
