"""Where programs keep their data, by rules that a shell, a hook and a scheduler all agree on."""

import os
import sys
from pathlib import Path


def application_folders(name: str, package: str = "*") -> list[Path]:
    """Every place where a desktop application's folder of this name may be. `package` is its name in the Store."""
    if sys.platform == "win32":
        return [_app_data("Roaming") / name, *local_app_data(name, package), *_packaged(package, "Roaming", name)]
    if sys.platform == "darwin":  # Its applications do not know the XDG variables.
        return [Path.home() / "Library/Application Support" / name]
    return [xdg_folder("XDG_CONFIG_HOME", ".config") / name]


def local_app_data(name: str, package: str = "*") -> list[Path]:
    """A folder in %LOCALAPPDATA%, and the copies that Windows diverted when a program from the Store wrote to it."""
    return [_app_data("Local") / name, *_packaged(package, "Local", name)]


def is_packaged(folder: Path) -> bool:
    """Whether Windows deletes a folder along with a program from the Store."""
    return any(parent.match("Packages/*/LocalCache") for parent in folder.parents)


def xdg_folder(variable: str, in_home: str) -> Path:
    """The specification says to ignore a relative path."""
    setting = os.environ.get(variable, "").strip()
    return Path(setting) if os.path.isabs(setting) else Path.home() / in_home


def _app_data(kind: str) -> Path:
    return Path(os.environ.get("APPDATA" if kind == "Roaming" else "LOCALAPPDATA") or Path.home() / "AppData" / kind)


def _packaged(package: str, kind: str, name: str) -> list[Path]:
    # os.path's test is false for a package that is closed to us, where pathlib's raises.
    copies = (folder / "LocalCache" / kind / name for folder in sorted(_app_data("Local").glob(f"Packages/{package}")))
    return list(filter(os.path.isdir, copies))
