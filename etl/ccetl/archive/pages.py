"""Works on a damaged part's pages, which pyarrow can only read whole or refuse."""

import struct
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, product
from typing import NamedTuple

import pyarrow as pa
from xxhash import xxh3_64

_MAGIC_BYTES = 4
_MOST_HEADER_BYTES, _MOST_FOOTER_BYTES = 128, 16 << 10
_SKIPPED_FRAME = struct.Struct("<II")  # Zstandard passes over a frame with this number, and the length that follows.
_SKIPPED_FRAME_NUMBER = 0x184D2A50
_UNPACKED_SIZE, _PAGE_SIZE, _PAGE_CHECKSUM = (2,), (3,), (4,)  # Fields of a page's header.
_LEVEL_LENGTHS = (8, 5), (8, 6)  # Of what comes before the packed bytes, in a page of version 2.
_STEP = [zlib.crc32(bytes([byte])) ^ zlib.crc32(b"\0") for byte in range(256)]
_BYTE_BY_TOP = {step >> 24: byte for byte, step in enumerate(_STEP)}
_BIT_BY_STEP = {_STEP[1 << bit]: bit for bit in range(8)}


class _Page(NamedTuple):
    start: int
    end: int
    checksum: int
    unpacked_size: int
    levels: int


def unflipped(content: bytes, digests: Collection[int]) -> bytes | None:
    """The content that has one of the digests, if one bit is all that differs. A page's checksum says which."""
    unchecked, position = [range(_MAGIC_BYTES)], _MAGIC_BYTES
    for page in _pages(content):
        if difference := zlib.crc32(content[page.start : page.end]) ^ page.checksum:
            flip = _flip_behind(difference, page.end - page.start)
            in_page = _proved(content, [(page.start + flip[0], flip[1])], digests) if flip else None
            return in_page or _proved(content, _bits_of([range(position, page.start)]), digests)
        unchecked.append(range(position, page.start))
        position = page.end
    # Headers and the footer have no checksum, so each of their bits is tried.
    is_at_footer = len(content) - position <= _MOST_FOOTER_BYTES
    unchecked.append(range(position, len(content) if is_at_footer else position + _MOST_HEADER_BYTES))
    return _proved(content, _bits_of(unchecked), digests)


def patched_up(content: bytes) -> bytes:
    """With each damaged page unpacked as far as it goes, and filled with zeros, so that a reader gets past it."""
    patched = bytearray(content)
    for page in _pages(content):
        if zlib.crc32(content[page.start : page.end]) == page.checksum:
            continue
        start, size, unpacked = page.start + page.levels, page.unpacked_size - page.levels, bytearray()
        with suppress(OSError), pa.CompressedInputStream(pa.BufferReader(content[start : page.end]), "zstd") as stream:
            while len(unpacked) <= size and (data := stream.read(1 << 16)):
                unpacked += data
        if unpacked and len(unpacked) != size:
            packed = pa.Codec("zstd", 9).compress(unpacked[:size].ljust(size, b"\0"), asbytes=True)
            if (spare := page.end - start - len(packed) - _SKIPPED_FRAME.size) >= 0:
                patched[start : page.end] = packed + _SKIPPED_FRAME.pack(_SKIPPED_FRAME_NUMBER, spare) + bytes(spare)
    return bytes(patched)


def _bits_of(stretches: list[range]) -> Iterator[tuple[int, int]]:
    return product(chain(*stretches), range(8))


def _proved(damaged: bytes, places: Iterable[tuple[int, int]], digests: Collection[int]) -> bytes | None:
    """The places are in order, so that what lies before one is hashed only once."""
    content = bytearray(damaged)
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


def _pages(content: bytes) -> Iterator[_Page]:
    """It needs no footer, which may be what is damaged."""
    position = _MAGIC_BYTES
    while True:
        try:
            header, start = _struct(content, position)
            position, checksum = start + header[_PAGE_SIZE], header[_PAGE_CHECKSUM] & 0xFFFFFFFF
        except (LookupError, RecursionError):
            return
        if not start <= position <= len(content):
            return
        levels = sum(header.get(field, 0) for field in _LEVEL_LENGTHS)
        yield _Page(start, position, checksum, header.get(_UNPACKED_SIZE, 0), levels)


def _struct(content: bytes, at: int) -> tuple[dict[tuple[int, ...], int], int]:
    """The numbers in a header, which is in Thrift's compact protocol, by the fields that lead to them; and its end."""
    numbers, field = dict[tuple[int, ...], int](), 0
    while tag := content[at]:
        field, kind, at = field + (tag >> 4), tag & 15, at + 1
        if kind in (5, 6):
            zigzag, at = _varint(content, at)
            numbers[field,] = (zigzag >> 1) ^ -(zigzag & 1)
        elif kind == 8:
            at = sum(_varint(content, at))
        elif kind == 12:
            inner, at = _struct(content, at)
            numbers |= {(field, *path): number for path, number in inner.items()}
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
