"""One name for a model, whichever provider served it."""

import re
from functools import lru_cache

_CLAUDE_ID = re.compile(
    r"""(?:.*/)? (?:[a-z-]+\.)*      # An ARN's or router's path; Bedrock's region and vendor.
        (claude-.+?)
        (?:-0)? (?:-\d{8}|-latest)? (?:-v\d+(?::\d+)?)? (?:@.*)? (?:\[\w+\])?""",
    re.VERBOSE,
)
_REGIONAL_ID = re.compile(r"(?:^|/)(?!global\.)[a-z-]+\.anthropic\.")
_LONGEST_ID = 500


@lru_cache(maxsize=1024)
def canonical_model(model: str) -> str:
    """`us.anthropic.claude-opus-4-6-v1:0` is `claude-opus-4-6`. Other vendors' ids are only lower-cased."""
    name = model.strip().lower()
    match = _CLAUDE_ID.fullmatch(name) if len(name) <= _LONGEST_ID else None
    return match[1].replace(".", "-") if match else name


@lru_cache(maxsize=1024)
def is_regional(model: str) -> bool:
    return _REGIONAL_ID.search(model.lower()) is not None
