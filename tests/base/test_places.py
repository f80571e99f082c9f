"""Each platform's folders, laid out in a scratch home. Only the name of the platform is pretended."""

import json
from types import SimpleNamespace

import pytest

from ccetl.formats.registry import usual_places
from ccetl.store.default_place import default_root, risks_of
from histories import chat

STORE_CLAUDE = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache"
STORE_PYTHON = "AppData/Local/Packages/PythonSoftwareFoundation.Python.3.12_qbz5n2kfra8p0/LocalCache"
ON_MACOS = "Library/Application Support"


@pytest.fixture
def pretend(scratch_environment, monkeypatch):
    def pretend(platform, **variables):
        for module in ("base.host.folders", "store.default_place"):
            monkeypatch.setattr(f"ccetl.{module}.sys", SimpleNamespace(platform=platform))
        for name, folder in variables.items():
            monkeypatch.setenv(name, str(scratch_environment / folder))

    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    monkeypatch.delenv("CCETL_WAREHOUSE")
    return pretend


@pytest.mark.parametrize(
    ("platform", "app"),
    [
        ("linux", "xdg/Claude"),
        ("linux", "xdg/Claude-3p"),
        ("darwin", f"{ON_MACOS}/Claude"),
        ("darwin", f"{ON_MACOS}/Claude-3p"),
        ("win32", "AppData/Roaming/Claude"),
        ("win32", "AppData/Roaming/Claude-3p"),
        ("win32", "AppData/Local/Claude-3p"),
        ("win32", f"{STORE_CLAUDE}/Roaming/Claude"),
        ("win32", f"{STORE_CLAUDE}/Local/Claude-3p"),
    ],
)
def test_cowork_is_found_but_not_the_work_of_its_sessions(scratch_environment, pretend, platform, app):
    pretend(platform, XDG_CONFIG_HOME="xdg")
    user = scratch_environment / app / "local-agent-mode-sessions/org/user"
    for session in ("agent/local_b", "local_a", "local_a/outputs/clone"):
        (user / session / ".claude/projects").mkdir(parents=True)
    cowork = [user / "agent/local_b/.claude", user / "local_a/.claude"]
    assert usual_places() == [scratch_environment / ".claude", *cowork, scratch_environment / ".codex"]


@pytest.mark.parametrize(
    ("platform", "existing", "expected", "risk"),
    [
        ("linux", [], "xdg/ccetl", None),
        ("linux", [".local/share/ccetl"], "xdg/ccetl", None),
        ("darwin", [], f"{ON_MACOS}/ccetl", None),
        ("darwin", [f"{ON_MACOS}/ccetl"], f"{ON_MACOS}/ccetl", None),
        ("darwin", [".local/share/ccetl"], ".local/share/ccetl", None),
        ("darwin", ["xdg/ccetl"], "xdg/ccetl", "A hook that lacks XDG_DATA_HOME"),
        ("darwin", [".local/share/ccetl", f"{ON_MACOS}/ccetl"], f"{ON_MACOS}/ccetl", "second warehouse"),
        ("win32", [], ".local/share/ccetl", None),
        ("win32", ["AppData/Local/ccetl"], "AppData/Local/ccetl", None),
        ("win32", [f"{STORE_PYTHON}/Local/ccetl"], f"{STORE_PYTHON}/Local/ccetl", "Windows deletes"),
        ("win32", [f"{STORE_CLAUDE}/Local/ccetl"], f"{STORE_CLAUDE}/Local/ccetl", "Windows deletes"),
        ("win32", [f"{STORE_CLAUDE}/Local/ccetl", "AppData/Local/ccetl"], "AppData/Local/ccetl", "second warehouse"),
    ],
)
def test_the_default_warehouse(scratch_environment, pretend, platform, existing, expected, risk):
    pretend(platform, XDG_DATA_HOME="xdg")
    for place in existing:
        (scratch_environment / place / "gen-0001").mkdir(parents=True)
    assert default_root() == scratch_environment / expected
    assert [risk in text for text in risks_of(default_root())] == ([True] if risk else [])


def test_settings_made_in_an_old_place_before_the_first_sync_still_count(scratch_environment, pretend):
    pretend("win32")
    (old := scratch_environment / "AppData/Local/ccetl").mkdir(parents=True)
    assert default_root() != old
    (old / "config.toml").write_text('exclude = ["diary"]')
    assert default_root() == old


def test_a_warehouse_that_windows_would_delete_is_used_and_can_be_moved_as_advised(home, pretend):
    pretend("win32")
    old, safe = home.root / STORE_PYTHON / "Local/ccetl", home.root / ".local/share/ccetl"
    log = home.write(chat())
    home.run("sync", "--warehouse", old)
    log.unlink()
    assert f"Move it to {safe}," in home.run("sync").err
    safe.parent.mkdir(parents=True)
    old.rename(safe)
    printed = home.run("sql", "select count(*) as calls from usage", "--format", "json")
    assert (json.loads(printed.out), printed.err) == ([{"calls": 2}], "")
