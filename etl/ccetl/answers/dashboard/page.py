"""Puts the answers, the chart library and the page's own script and style into one HTML file."""

import gzip
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import NamedTuple

import orjson

from ccetl.answers.dashboard.answers import Answers
from ccetl.answers.dashboard.survey import Survey, survey
from ccetl.answers.styles import shared_styles
from ccetl.base.errors import CcetlError
from ccetl.base.wording import counted, rounded_dollars
from ccetl.model.query.database import Opener
from ccetl.model.query.filters import Filters

MOST_BYTES = 5_900_000
_ASSETS = Path(__file__).with_name("assets")
_SCRIPTS = ("wording.js", "parts.js", "plots.js", "choice.js", "address.js", "cards/*.js", "page.js")


class Page(NamedTuple):
    html: str
    nothing: str | None  # Why there is nothing to show.
    masked_secrets: int


def make_page(opened: Opener, filters: Filters, *, with_text: bool, with_titles: bool) -> Page:
    library, added = _chart_library(), added_by_text(with_titles=with_titles) if with_text else None
    with ThreadPoolExecutor(1) as pool:
        # Packed, the library leaves most of the page to the answers, which stay plain so that they can be searched.
        packed = pool.submit(gzip.compress, library, compresslevel=1, mtime=0)
        found = survey(opened, filters, with_text=with_text, with_titles=with_titles)
    paths = [path for name in _SCRIPTS for path in sorted(_ASSETS.glob(f"script/{name}")) if path.name[0] != "."]
    script = "\n".join(['"use strict";', *(path.read_text(encoding="utf-8") for path in paths)])
    parts = {
        "library": b64encode(packed.result()).decode(),
        "script": script,
        "script_hashes": f"{_content_hash(script.encode())} {_content_hash(library)}",
        "style": shared_styles() + (_ASSETS / "page.css").read_text(encoding="utf-8"),
        "title": "Usage and cost" + (f", with {added}" if added else ""),
        "warning": _warning(added),
        "today": f"{found.today.day} {found.today:%b %Y}",
        "totals": found.nothing or _totals_in_words(found.answers),
    }
    frame = Template((_ASSETS / "page.html").read_text(encoding="utf-8"))
    room = MOST_BYTES - len(frame.substitute(parts, answers="").encode())
    return Page(frame.substitute(parts, answers=_as_json(found, room).decode()), found.nothing, found.masked_secrets)


def added_by_text(*, with_titles: bool) -> str:
    """What a page that is written with text holds, and the default one does not."""
    return f"{'prompts, titles, ' if with_titles else ''}full paths and commands"


def _warning(added: str | None) -> str:
    words = f"<b>This page holds private text:</b> {added}. Read it through before you pass it on."
    return f'<p id="private" class="warning">{words}</p>' if added else ""


def _as_json(found: Survey, room: int) -> bytes:
    """The cheapest repositories lose their place in the page's list when the room runs out."""
    answers, listed = found.answers, list[orjson.Fragment]()
    held = found.facts | {
        "columns": answers.columns,
        "whole": answers.whole,
        "repository_count": answers.repository_count,
        "repositories": listed,
    }
    room -= len(_inert_json(held))
    for repository in map(_inert_json, answers.repositories):
        room -= len(repository) + 1
        if room < 0 and listed:
            break
        listed.append(orjson.Fragment(repository))
    return _inert_json(held)


def _inert_json(value: object) -> bytes:
    """Nothing in it can end its script element."""
    return orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS).replace(b"<", b"\\u003c")


def _totals_in_words(answers: Answers) -> str:
    """For a reader with no scripts, such as a mail program's preview."""
    calls, cost = counted(answers.total("calls"), "model call"), answers.total("cost_usd")
    if cost is None:
        return f"{calls}, with no price."
    return f"{calls} cost at least {rounded_dollars(cost)}."


def _chart_library() -> bytes:
    try:
        from plotly.offline import get_plotlyjs
    except ImportError as error:
        advice = "Install ccetl with its `dashboard` extra, or run `pip install plotly` in ccetl's environment."
        raise CcetlError(f"The dashboard needs Plotly. {advice}") from error
    return str(get_plotlyjs()).encode()


def _content_hash(script: bytes) -> str:
    """The page's security policy lets only scripts with these hashes run."""
    return f"'sha256-{b64encode(sha256(script).digest()).decode()}'"
