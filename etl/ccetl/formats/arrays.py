"""Reads an array of records an item at a time, so that one that was cut short gives all the items that it has."""

import re

from ccetl.formats.damage import Fragment, whole_value

OPENS_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\[(?=[ \t]*+(?:\r?\n[ \t]++)?\{)")
_STRING = rb'"(?:[^"\\\n]++|\\.)*+"'
_BETWEEN_ITEMS = re.compile(rb"(?:[ \t\r,\[\]]++|\n(?=[ \t\]]))*+\n?")
_UP_TO_A_BRACE = re.compile(rb'(?:[^"{}\n]++|%b|\n(?=[\s}\]]))*+' % _STRING)
_SCALAR = re.compile(rb"(?:%b|[\w.+-]++)(?=[\s,\]])" % _STRING)


def array_items(data: bytes, start: int, max_item_bytes: int, *, is_mid_line: bool) -> tuple[list[Fragment], bool]:
    """The parts from `start` on, and whether the array may go on in bytes that are yet to come.

    It ends at a line that is not indented, and at an item that is cut or too large.
    """
    parts: list[Fragment] = []
    while start < len(data):
        if not is_mid_line and data[start] not in b" \t]":
            return parts, False
        if (end := _end_of(_BETWEEN_ITEMS, data, start)) > start:
            part = Fragment(end - start, "filler")
        elif (end := _end_of(_SCALAR, data, start)) > start:
            part = Fragment(end - start, "malformed")
        else:
            end, is_whole = _end_of_object(data, start, start + max_item_bytes)
            if found := is_whole and whole_value(data[start:end], is_mid_line=False):
                (part,) = found
            elif is_whole and data.startswith((b",", b"]"), end):
                part = Fragment(end - start, "malformed")
            else:
                is_unfinished = (not is_whole and end == len(data) - 1) or data.find(b"\n", end) < 0
                return parts, is_unfinished and len(data) - start <= max_item_bytes
        parts.append(part)
        start, is_mid_line = end, data[end - 1] != 0x0A
    return parts, True


def _end_of_object(data: bytes, position: int, limit: int) -> tuple[int, bool]:
    """Where its braces balance, or else where it breaks off."""
    depth = 0
    while position < limit and (brace := data[position : position + 1]) in (b"{", b"}"):
        depth += 1 if brace == b"{" else -1
        if depth <= 0:
            return position + 1, depth == 0
        position = _end_of(_UP_TO_A_BRACE, data, position + 1)
    return position, False


def _end_of(pattern: re.Pattern[bytes], data: bytes, position: int) -> int:
    match = pattern.match(data, position)
    return match.end() if match else position
