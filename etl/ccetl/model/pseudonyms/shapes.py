"""The shape of each column of strings, by its name. A column that no rule names must be one plain word."""

import re
from functools import cache

LONGEST = 200
_WORD = r"\w[\w-]*"
_LETTER = r"\w\x{c0}-\x{1fff}\x{3040}-\x{d7ff}"  # In any script. DuckDB takes five times as long to compile \pL.
_STEP = rf"[{_LETTER}][{_LETTER}.+#-]*"
_NAME = rf"[{_LETTER}]+"
# Under any other first word, a model in three parts may be a path.
_ROUTERS = "(?:openrouter|litellm|vercel_ai_gateway|together_ai|deepinfra|groq|huggingface|nvidia_nim)"

FOLDER = rf"\.?{_NAME}(?:(?:[-.+ ']| - | \(){_NAME}\)?)*\+*"
REMOTE = rf"{_STEP}(?:/\.?{_STEP})+"
HOME = r"(?:/var)?/root|.*[/\\](?:homes?|Users)[/\\][^/\\]+|(?i:(?:.:|/mnt/.|/.)?[/\\]users[/\\][^/\\]+)"
# The user's own label, and sentences that ccetl's SQL spells out.
NOT_FROM_LOGS = {"source", "meaning", "remedy", "setting"}

_SHAPES = {
    # Codex's messages are numbered within a thread, and routers number a tool's calls.
    r".*_id|(parent_)?uuid|delivered_to": rf"{_WORD}(?:\.[A-Za-z_]\w*:\d+|\|{_WORD})?|[0-9a-f-]{{36}}/[0-9a-f.]+",
    r"(.*_)?model": rf"<synthetic>|(?:{_ROUTERS}/)?(?:[A-Za-z][\w-]*/)?[A-Za-z][\w.-]*(?::[A-Za-z0-9][\w.-]*)?"
    r"(?:@\d+|@latest)?(?:\[\w+\])?",
    r"(.*_)?version": r"\d+(?:\.\d+){0,2}(?:[-+][A-Za-z][\w.-]*)?",
    r"(git_)?branch": rf"{_STEP}(?:/{_STEP})*",
    r"tool_name|mcp_tool|mcp_server": _WORD,
    r"agent_type|(attributed_)?(skill|plugin)|attributed_mcp_server": rf"{_WORD}(?::{_WORD})*",
    r"pull_request|url": rf"https://[\w.-]+(?::\d+)?/{REMOTE}/(?:pull|pull-requests|-/merge_requests)/\d+",
}
# Their stand-ins must be the same on every machine, or a team's rows would not add up.
_JOINED = re.compile(r".*_id|(parent_)?uuid|delivered_to|limit_name|logged_model")
_JOINED_IF_IT_FITS = re.compile(r"pull_request|url|sha|(attributed_)?(skill|plugin)")


@cache
def shape_of(column: str) -> str | None:
    """A regular expression as DuckDB reads it. None for a column that no rule names."""
    return next((shape for names, shape in _SHAPES.items() if re.fullmatch(names, column)), None)


def shape_or_word(column: str) -> str:
    return shape_of(column) or _WORD


def is_joined(column: str) -> bool:
    return _JOINED.fullmatch(column) is not None


def is_joined_if_it_fits(column: str) -> bool:
    return _JOINED_IF_IT_FITS.fullmatch(column) is not None
