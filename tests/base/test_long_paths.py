import builtins
import errno
import os
from pathlib import Path

import pytest

from builders import Log, jsonl
from ccetl.base.host.paths import native, real_path
from ccetl.formats.claude_code.layout import project_folder_name
from histories import chat

LONG_PROJECT = "/work/" + "/".join(["a" * 96] * 3)
on_windows = pytest.mark.skipif(os.name != "nt", reason="Only Windows has the prefix.")


def limit_paths(patch, *functions):
    """As Windows does by default, and Wine does not."""

    def limited(function):
        def call(path, *arguments, **options):
            text = os.fspath(path) if isinstance(path, str | Path) else ""
            if len(text) >= 260 and not text.startswith("\\\\?\\"):
                raise FileNotFoundError(errno.ENOENT, "No such file or directory", path)
            return function(path, *arguments, **options)

        return call

    for module, name in functions:
        patch.setattr(module, name, limited(getattr(module, name)), raising=False)


def write_deep_log(folder):
    path = Path(native(folder / "projects" / ("p" * 200) / "s1.jsonl"))
    path.parent.mkdir(parents=True)
    path.write_bytes(jsonl(chat().records))


@on_windows
def test_a_cowork_log_of_470_characters_is_loaded_and_restored(home, monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    session = home.root / "AppData/Roaming/Claude/local-agent-mode-sessions" / ("o" * 150) / "local_a/.claude"
    write_deep_log(session)
    # Wine 8 cannot resolve a long path. This one holds no link.
    monkeypatch.setattr(os.path, "realpath", lambda path, strict=False: os.path.abspath(path))
    limit_paths(monkeypatch, (builtins, "open"), *((os, name) for name in ("scandir", "listdir", "stat", "mkdir")))
    assert home.run("sync").err == ""
    assert home.column("select path from files") == [f"{session.as_posix()}/projects/{'p' * 200}/s1.jsonl"]
    assert home.run("restore", "back").err == ""
    assert os.listdir(native(home.root / "back/projects" / ("p" * 200))) == ["s1.jsonl"]


@on_windows
def test_a_share_has_a_prefix_of_its_own(monkeypatch):
    monkeypatch.setattr(os.path, "realpath", lambda path: path)  # It would ask the network.
    assert native("//server/share/a/../b") == r"\\?\UNC\server\share\b"
    assert real_path(r"\\server\share\b") == "//server/share/b"


@pytest.mark.skipif(os.name == "nt", reason="There the prefix lifts the limit.")
@pytest.mark.parametrize("function", [(builtins, "open"), (os, "scandir")], ids=["file", "folder"])
def test_what_is_listed_but_not_found_is_named_and_tried_again(home, function):
    home.write(chat("short"))
    write_deep_log(home.projects.parent)
    with pytest.MonkeyPatch.context() as patch:
        limit_paths(patch, function)
        assert "Could not read" in home.run("sync", code=1).err
    home.run("sync")
    assert home.loaded_sessions() == ["s1", "short"]


def test_a_long_projects_folder_is_named_as_the_client_names_it():
    assert project_folder_name("/" + "a" * 199) == "-" + "a" * 199
    assert project_folder_name("/é/😀") == "-----"
    assert project_folder_name(LONG_PROJECT) == LONG_PROJECT.replace("/", "-")[:200] + "-o7h0nj"
    assert project_folder_name(LONG_PROJECT + "/😀").endswith("-8vial9")


def test_a_log_of_a_long_project_is_restored(home):
    log = Log()
    log.say("Hello", cwd=LONG_PROJECT)
    (home.root / "s1.jsonl").write_bytes(jsonl(log.records))
    home.run("sync", "s1.jsonl")
    home.run("restore", "back")
    restored = home.root / "back/projects" / project_folder_name(LONG_PROJECT) / "s1.jsonl"
    assert Path(native(restored)).read_bytes() == jsonl(log.records)


def test_a_long_project_is_excluded_by_its_folder_whatever_the_hash(home):
    home.sync(chat())
    (home.warehouse.root / "config.toml").write_text(f'exclude = ["{LONG_PROJECT}"]')
    folder = Path(native(home.projects / f"{project_folder_name(LONG_PROJECT + '/below')[:200]}-0ther"))
    folder.mkdir()
    (folder / "s2.jsonl").write_text('{"type": "summary", "summary": "Private", "leafUuid": "u"}\n')
    assert home.sync().excluded_files == 1
