"""The fields of a line of JSON, with their places in its bytes, and which of them a mask must leave alone.

The line need not be valid: it can be damaged, half written, or one line of a value that is spread over many.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

# A string also ends where a record starts, as one does after a record that was cut short.
_TOKEN = re.compile(
    rb"""(?P<opening>[{\[]) | (?P<closing>[}\]])
    | "(?P<string>(?:[^"\\{]++|\\.|\{(?!"\w))*+)(?P<quote>"?)(?P<colon>\s*:)?
    | (?P<word>[^\s"{}\[\]:,]++)""",
    re.VERBOSE,
)
_NUMBER = re.compile(rb"-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?")

TOOL_INPUTS = frozenset({b"input", b"arguments"})
TOOL_RESULTS = frozenset({b"toolUseResult", b"tool_use_result"})
# Beneath these, a tool or the model chose the names, so a name such as `id` says nothing.
_FREE_FORM = TOOL_INPUTS | TOOL_RESULTS | {b"structuredContent", b"structured_content"}
_OF_A_RESULT = frozenset({b"agentId", b"runId", b"searchCount", b"status"})
_FIGURE = re.compile(
    rb"(?:sub)?type|role|model|id|uuid|timestamp|status|kind|speed|inference_geo|commandMode"
    rb"|\w*(?:_id|Id|ID|Uuid|Ref|Hash|_at|At|_ms|Ms|_tokens|Tokens|_requests|_usd|USD|_tier|_reason|_percent)"
)
_NAME_IN_CODE = re.compile(rb"[a-zA-Z]+(?:_[a-z0-9]+)*")
# A message that starts with one of these is the client's own, and would otherwise be counted as a prompt.
_SIGN_OF_THE_CLIENT = re.compile(rb"\[Request interrupted by user|</?[a-z]+(?:-[a-z]+)+(?=[ >])")
_LONGEST_SIGN = 64


class Field(NamedTuple):
    """A key or a plain value. A string's place is that of its content, inside the quotes."""

    start: int
    end: int
    kind: Literal["key", "string", "number", "word"]
    path: tuple[bytes, ...]  # The keys that lead to it. Its own comes last.
    is_unfinished: bool = False

    def carries_a_figure(self, data: bytes, start: int, end: int) -> bool:
        """Whether counts, costs or times rest on these bytes of it."""
        *parents, name = self.path or (b"",)
        if parents and parents[-1] in TOOL_RESULTS and self.kind != "key":
            return name in _OF_A_RESULT
        if self.kind == "key":
            is_the_clients = _FREE_FORM.isdisjoint(parents) or parents[-1] in TOOL_RESULTS
            return is_the_clients and _NAME_IN_CODE.fullmatch(data, self.start, self.end) is not None
        if not _FREE_FORM.isdisjoint(parents):
            return False
        if _FIGURE.fullmatch(name):
            return data.find(b" ", self.start, self.end) < 0
        if name == b"name" and parents[-1:] in ([b"content"], [b"payload"]):  # A built-in tool, such as WebSearch.
            return _NAME_IN_CODE.fullmatch(data, self.start, self.end) is not None
        if data.startswith((b"<", b"[Request"), self.start):
            signs = _SIGN_OF_THE_CLIENT.finditer(data, max(start - _LONGEST_SIGN, self.start), end + _LONGEST_SIGN)
            return any(sign.start() <= start and end <= sign.end() + 1 for sign in signs)
        return False


def fields_of(data: bytes, start: int, end: int) -> Iterator[Field]:
    """Those of the line `data[start:end]`, in order."""
    keys: list[bytes | None] = [None]  # For each open object, its latest key. An array has None.
    path: tuple[bytes, ...] = ()
    for token in _TOKEN.finditer(data, start, end):
        if token["opening"]:
            keys.append(b"" if token["opening"] == b"{" else None)
        elif token["closing"]:
            keys = keys[:-1] or [None]
            path = tuple(filter(None, keys))
        elif token.start("word") >= 0:
            yield Field(*token.span(), "number" if _NUMBER.fullmatch(data, *token.span()) else "word", path)
        else:
            first, last = token.span("string")
            is_unfinished = not token["quote"]
            # A key's colon may not be written yet. Its place says that it is a key all the same.
            awaits_colon = token.end() == end and keys[-1] is not None and data[token.start() - 1] in b"{,"
            if is_key := bool(token["colon"]) or awaits_colon:
                keys[-1] = data[first:last]
                path = tuple(filter(None, keys))
            yield Field(first, last, "key" if is_key else "string", path, is_unfinished)
            if is_unfinished:
                keys, path = [None], ()
