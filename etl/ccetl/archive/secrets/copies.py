"""Finds the copies of texts that are known, in every reading. `store/masks.py` finds those of forgotten ones.

A copy is the whole text; or a start of it, where the client cut it short; or twenty characters of a random key.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ccetl.base.readings import spellings
from ccetl.store.masks import REST_OF_A_TOKEN, SHORTEST, TOKEN_CHARS
from ccetl.store.passages import OPENING, Edit, Passage, Sighting, opening_of, reach_of

KEY_PIECE = 20  # A shorter piece of a key is mostly the prefix that all keys of its kind share.
_TOKEN = re.compile(f"[{TOKEN_CHARS}]+".encode())
_RUN_OF_ONE_KIND = re.compile(rb"[a-z]+|[A-Z]+|[0-9]+")
_BASE64_LINE = re.compile(r"[A-Za-z0-9+/=]{32,}")
_LAST_FOLDER = re.compile(rb"\S*[/\\](?=[^/\\])")
_BEFORE_A_CUT = re.compile(rb' ?(?:"|\.\.\.|%b)|\n' % "…".encode())


class Needle(NamedTuple):
    """One form of a text."""

    text: bytes
    is_key: bool

    @property
    def shortest_start(self) -> int:
        """A path or a URL shares its folder or site with others, so a start counts only once it goes beyond that."""
        folder = None if self.is_key else _LAST_FOLDER.match(self.text)
        return max(SHORTEST, folder.end() + 3 if folder else 0)


class Copy(NamedTuple):
    piece: bytes  # As much of the text as it holds.
    ending: Literal["with the text", "with its token", "at a cut"]
    edits: list[Edit]


def needles_of(text: str, *, is_secret: bool) -> list[Needle]:
    """The text, what the readings make of it, and the one line that a title makes of it."""
    forms = [*spellings(text.encode()), " ".join(text.split()).encode()]
    needles = [Needle(form, _is_key(form, is_secret)) for form in forms if len(form) >= SHORTEST]
    # The lines of a private key also turn up apart, such as in a search's results.
    lines = [Needle(line.encode(), is_key=True) for line in base64_lines(text) if _is_random(line.encode())]
    return list(dict.fromkeys([*needles, *lines]))


def base64_lines(text: str) -> list[str]:
    return _BASE64_LINE.findall(text) if "\n" in text else []


class Finder:
    def __init__(self, needles: Iterable[Needle]) -> None:
        self._anchors = defaultdict[str, list[tuple[Needle, int, int]]](list)
        self.reach = 0
        for needle in dict.fromkeys(needles):
            # Every piece of a key that counts holds one of its anchors.
            for offset in range(0, len(needle.text) - OPENING + 1, KEY_PIECE - OPENING) if needle.is_key else [0]:
                self._anchors[opening_of(needle.text[offset:])].append((needle, offset, needle.shortest_start))
            self.reach = max(self.reach, reach_of(len(needle.text)))

    def copies_in(self, passage: Passage) -> list[Copy]:
        """In order. Several readings and forms show one copy, of which the longest account is given."""
        found = [
            copy
            for sighting in passage.sightings(self._anchors, self.reach)
            for anchor in self._anchors[sighting.opening]
            if (copy := _copy_at(passage, sighting, *anchor)) and copy.edits
        ]
        copies: list[Copy] = []
        for copy in sorted(found, key=lambda copy: (copy.edits[0].span.start, -copy.edits[-1].span.end)):
            if not copies or copy.edits[-1].span.end > copies[-1].edits[-1].span.end:
                copies.append(copy)
        return copies


def _copy_at(passage: Passage, sighting: Sighting, needle: Needle, offset: int, shortest_start: int) -> Copy | None:
    text, at, wanted = sighting.reading.text, sighting.at, needle.text
    if not text.startswith(wanted[offset : offset + (OPENING if offset else shortest_start)], at):
        return None
    ahead = _shared_length(wanted[offset:], text[at : at + len(wanted)])
    behind = _shared_length(wanted[:offset][::-1], text[max(at - offset, 0) : at][::-1])
    piece, end = wanted[offset - behind : offset + ahead], at + ahead
    is_enough = piece == wanted or (needle.is_key and len(piece) >= KEY_PIECE)
    if is_enough and offset + ahead == len(wanted):
        return Copy(piece, "with the text", passage.edits(sighting.spans(at - behind, end)))
    # A token that goes on differently is another key: all JSON web tokens begin alike.
    if is_enough and (rest := REST_OF_A_TOKEN.match(text, end, end + 2)) and not rest[0]:
        return Copy(piece, "with its token", passage.edits(sighting.spans(at - behind, end)))
    if offset == 0 and _BEFORE_A_CUT.match(text, end):
        piece = piece.decode(errors="ignore").rstrip().encode()
        spans = sighting.spans(at, at + len(piece)) if len(piece) >= SHORTEST else []
        if spans and passage.cut_after(spans[-1].end, 2) is not None:
            return Copy(piece, "at a cut", passage.edits(spans))
    return None


def _shared_length(first: bytes, second: bytes) -> int:
    if second.startswith(first):
        return len(first)
    return next(at for at, byte in enumerate(first) if at == len(second) or second[at] != byte)


def _is_key(text: bytes, is_secret: bool) -> bool:
    if len(text) <= KEY_PIECE or not _TOKEN.fullmatch(text):
        return False
    return is_secret or (_is_random(text) and not text.startswith(b"/") and b"." not in text)


def _is_random(text: bytes) -> bool:
    """In a key, capitals, small letters and digits take turns every second character. In words they do not."""
    return len(_RUN_OF_ONE_KIND.findall(text)) >= 0.38 * len(text)
