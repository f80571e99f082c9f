"""One name for a model, whichever provider served it."""

import re
from functools import lru_cache
from typing import NamedTuple

_LISTED_ID = re.compile(
    r"""(?:.*/)? (?:[a-z-]+\.)* (?:databricks-)?  # An ARN's or router's path; Bedrock's region and vendor.
        (?P<name> (?:claude-|gpt-\d|codex-|o\d\b) .*? )
        (?:-0)? (?:-\d{8}|-\d{4}-\d\d-\d\d)? (?:-v\d+(?::\d+)?(?::\d+k)?|-\d:\d)?
        (?:[-:]thinking|:beta)?                   # A gateway's variants, at the same price.
        (?:@.*)? (?:\[\w+\])?""",
    re.VERBOSE,
)
_FAST = re.compile(r"-fast\b")
_VERSION, _FAMILY = r"(?P<version>\d(?:-\d)?)", r"(?P<family>[a-z]+)"
_VERSION_FIRST = re.compile(f"claude-{_VERSION}-{_FAMILY}")
_FAMILY_FIRST = re.compile(f"claude-{_FAMILY}-{_VERSION}")
_HYPHEN_FOR_POINT = re.compile(r"(?<=^gpt-\d)-(?=\d\b)")
_BEDROCK_ID = re.compile(r"(?:^|/)(?:(?P<area>[a-z-]+)\.)?(?:anthropic|openai)\.")
_LONGEST_ID = 500


class Model(NamedTuple):
    """What an id says about a call's price."""

    name: str | None
    is_fast: bool = False
    region: str | None = None  # regional or government.


@lru_cache(maxsize=1024)
def model_named(logged: str | None) -> Model:
    """`us.anthropic.claude-opus-4-6-v1:0` is `claude-opus-4-6`. An id of no listed family is only lower-cased."""
    spelling = (logged or "").strip().lower()
    standard, fast_marks = _FAST.subn("", spelling)
    match = _LISTED_ID.fullmatch(standard) if len(standard) <= _LONGEST_ID else None
    if not match:
        return Model(spelling or None)
    name = match["name"]
    name = _claude_name(name) if name.startswith("claude-") else _HYPHEN_FOR_POINT.sub(".", name)
    return Model(name, fast_marks > 0, _region(spelling))


def _claude_name(spelling: str) -> str:
    name = spelling.removesuffix("-latest").replace(".", "-")
    parts = _VERSION_FIRST.fullmatch(name) or _FAMILY_FIRST.fullmatch(name)
    if not parts:
        return name
    # Anthropic put the version first up to 3.7, and the family since. Gateways use either order for any model.
    family, version = parts["family"], parts["version"].removesuffix("-0")
    return f"claude-{version}-{family}" if version[0] in "123" else f"claude-{family}-{version}"


def _region(spelling: str) -> str | None:
    """On Bedrock, only an id that says `global.` is not served from one region."""
    bedrock = _BEDROCK_ID.search(spelling)
    if not bedrock or bedrock["area"] == "global":
        return None
    return "government" if "us-gov" in spelling else "regional"
