"""One name for a model, whichever provider served it."""

import re
from functools import lru_cache

_CLAUDE_ID = re.compile(
    r"""(?:.*/)? (?:[a-z-]+\.)*      # An ARN's or router's path; Bedrock's region and vendor.
        (claude-.+?)
        (?:-0)? (?:-\d{8}|-\d{4}-\d\d-\d\d|-latest)? (?:-v\d+(?::\d+)?)?
        (?:[-:]thinking|:beta)?      # A gateway's variants, at the same price.
        (?:@.*)? (?:\[\w+\])?""",
    re.VERBOSE,
)
_VERSION, _FAMILY = r"(?P<version>\d(?:-\d)?)", r"(?P<family>[a-z]+)"
_VERSION_FIRST = re.compile(f"claude-{_VERSION}-{_FAMILY}")
_FAMILY_FIRST = re.compile(f"claude-{_FAMILY}-{_VERSION}")
_REGIONAL_ID = re.compile(r"(?:^|/)(?!global\.)[a-z-]+\.anthropic\.")
_LONGEST_ID = 500


@lru_cache(maxsize=1024)
def canonical_model(model: str) -> str:
    """`us.anthropic.claude-opus-4-6-v1:0` is `claude-opus-4-6`. Other vendors' ids are only lower-cased."""
    name = model.strip().lower()
    match = _CLAUDE_ID.fullmatch(name) if len(name) <= _LONGEST_ID else None
    if not match:
        return name
    name = match[1].replace(".", "-")
    parts = _VERSION_FIRST.fullmatch(name) or _FAMILY_FIRST.fullmatch(name)
    if not parts:
        return name
    # Anthropic put the version first up to 3.7, and the family since. Gateways use either order for any model.
    family, version = parts["family"], parts["version"].removesuffix("-0")
    return f"claude-{version}-{family}" if version[0] in "123" else f"claude-{family}-{version}"


@lru_cache(maxsize=1024)
def is_regional(model: str) -> bool:
    return _REGIONAL_ID.search(model.lower()) is not None
