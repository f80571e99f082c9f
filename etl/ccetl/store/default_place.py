"""Where the warehouse is when no one names it. One that ccetl 0.1 made elsewhere is used where it stands."""

import os
import sys
from pathlib import Path

from ccetl.base.host.folders import is_packaged, local_app_data, xdg_folder


def default_root() -> Path:
    return next(iter(_existing()), _for_a_new_one())


def risks_of(root: Path) -> list[str]:
    """What the user should know about a warehouse that lies in one of the default places."""
    existing = list(dict.fromkeys(place.resolve() for place in _existing()))
    if root not in existing:
        return []
    safe = _for_a_new_one().resolve()
    if len(existing) > 1:
        kept = safe if safe in existing else existing[0]
        advice = f"`ccetl merge` it into {kept}, rename it, and install any nightly job again."
        return [f"There is a second warehouse at {place}. {advice}" for place in existing if place != kept]
    advice = f"Move it to {safe}, and install any nightly job again."
    if is_packaged(root):
        return [f"Windows deletes {root} when that program is reset or removed. {advice}"]
    if sys.platform == "darwin" and root not in (safe, _as_on_linux().resolve()):
        return [f"A hook that lacks XDG_DATA_HOME will not find {root}. {advice}"]
    return []


def _for_a_new_one() -> Path:
    if sys.platform == "win32":  # The Store's programs, Python among them, have their writes to AppData diverted.
        return _as_on_linux()
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/ccetl"
    return _by_xdg()


def _existing() -> list[Path]:
    """Where there are several, the one that ccetl 0.1 would open comes first."""
    places = [_for_a_new_one()]
    if sys.platform == "win32":
        places = [*local_app_data("ccetl"), *places]
    elif sys.platform == "darwin":
        places = [_by_xdg(), *places] if os.environ.get("XDG_DATA_HOME") else places
        places.append(_as_on_linux())
    # Settings made before the first sync count too, or its exclusions would be passed over.
    holding = [place for place in places if any(place.glob("gen-*"))]
    return holding or [place for place in places if os.path.lexists(place / "config.toml")]


def _by_xdg() -> Path:
    return xdg_folder("XDG_DATA_HOME", ".local/share") / "ccetl"


def _as_on_linux() -> Path:
    return Path.home() / ".local/share/ccetl"
