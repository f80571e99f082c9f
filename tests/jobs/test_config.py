import os
import unicodedata

import pytest

from builders import Log, jsonl
from ccetl.base.config import Config, read_config
from ccetl.base.errors import CcetlError
from ccetl.ingest.load.exclusion import excluded_files
from ccetl.store.cursor import Cursor

SETTINGS = 'sources = ["~/logs", " near "]  # two\nexclude = ["~/diary"]\ntimezone = "Asia/Tokyo"\n'


def configure(home, text):
    home.warehouse.root.mkdir(exist_ok=True)
    path = home.warehouse.root / "config.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def session(name, cwd):
    log = Log(name, cwd=cwd)
    log.respond(f"m-{name}")
    return log


def stored_paths(home):
    return sorted(cursor.relative_path for cursor in home.warehouse.generation().cursors().values())


@pytest.mark.parametrize("text", [SETTINGS, "\ufeff" + SETTINGS.replace("\n", "\r\n"), SETTINGS.replace('"', "'")])
def test_settings_as_editors_save_them(home, text):
    assert read_config(configure(home, text)) == Config(
        (home.root / "logs", home.warehouse.root / "near"), (f"{home.root}/diary",), "Asia/Tokyo"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("excludes = []", "unknown key 'excludes'. Did you mean 'exclude'?"),
        ("[ccetl]\nexclude = []", "unknown key 'ccetl'"),
        ('exclude = "diary"', "exclude must be a list of texts"),
        ("sources = [1]", "sources must be a list of texts"),
        ('exclude = [" "]', "exclude must be a list of texts"),
        ('timezone = "Mars/Olympus"', "timezone 'Mars/Olympus' is unknown"),
        ('timezone = "Europe"', "timezone 'Europe' is unknown"),
        ("timezone = 2", "timezone 2 is unknown"),
        (r'sources = ["C:\Users"]', "'single quotes'"),
        (r'exclude = ["C:\temp\notes"]', "'single quotes'"),
        ('exclude = ["$HOME/diary"]', "'$HOME/diary' in exclude starts with a variable"),
        (r"sources = ['%USERPROFILE%\logs']", "in sources starts with a variable"),
        ('exclude = ["./diary"]', "'./diary' in exclude has a . or .."),
        (SETTINGS.encode("utf-16"), "is not TOML in UTF-8"),
    ],
)
def test_a_wrong_key_or_value_is_named(home, text, message):
    with pytest.raises(CcetlError) as refusal:
        read_config(configure(home, text))
    assert message in str(refusal.value)


def test_nothing_is_loaded_while_the_exclusions_cannot_be_read(home):
    home.write(session("s1", "/work/diary"))
    path = configure(home, 'exclude = ["diary"')
    assert "config.toml is not TOML" in home.run("sync", code=1).err
    path.unlink()
    path.symlink_to("moved.toml")
    assert "config.toml" in home.run("sync", code=1).err
    assert stored_paths(home) == []


def test_configured_sources_and_time_zone_are_used(home):
    home.write(session("usual", "/work/a"))
    (home.root / "logs").mkdir()
    (home.root / "logs/s2.jsonl").write_bytes(jsonl(session("s2", "/work/b").records))
    configure(home, 'sources = ["~/logs"]\ntimezone = "Asia/Tokyo"')
    home.run("sync")
    assert home.run("sql", "select session_id, hour(ts) as hour from usage", "--format", "csv").out == (
        "session_id,hour\ns2,19\n"
    )


@pytest.mark.parametrize(
    ("pattern", "directory", "is_excluded"),
    [
        ("/work/diary", "/work/diary", True),
        ("/work//diary/", "/work/diary/2026", True),
        ("/work/diary", "/work/diary-tools", False),
        ("/work/diary", "/backup/work/diary", False),
        ("diary", "/work/Diary/2026", True),
        ("diary", "/work/my-diary", False),
        ("clients/acme-*", "/work/clients/acme-web", True),
        ("/work/diary/**", "/work/diary", True),
        ("**/diary/*", "/work/diary", True),
        ("/work/[old]", "/work/[old]/a", True),
        ("c:/work/diary", r"C:\Work\Diary", True),
        ("café", unicodedata.normalize("NFD", "/work/café"), True),
    ],
)
def test_patterns(pattern, directory, is_excluded):
    log = Cursor(1, "laptop", "/logs/s1.jsonl", "s1.jsonl", True, "s1", cwd=directory)
    assert excluded_files([pattern], [log]) == ({1} if is_excluded else set())


@pytest.mark.parametrize(
    ("pattern", "relative_path", "is_excluded"),
    [
        ("/work/my.diary", "projects/-work-my-diary/s1.jsonl", True),
        (r"C:\work\diary", "projects/C--work-diary/s1.jsonl", True),
        ("diary", "projects/-work-orchard/s1.jsonl", False),
        ("日記", "projects/-work---/s1.jsonl", True),
        ("日記", "projects/-work--config/s1.jsonl", False),
        ("日記", "capture.jsonl", False),
    ],
)
def test_a_file_that_names_no_directory_goes_by_its_folder(pattern, relative_path, is_excluded):
    log = Cursor(1, "laptop", f"/logs/{relative_path}", relative_path, True, "s1")
    assert excluded_files([pattern], [log]) == ({1} if is_excluded else set())


@pytest.mark.skipif(os.name != "posix", reason="Links need a privilege on Windows.")
def test_a_pattern_that_is_a_link_excludes_its_target(home):
    (home.root / "diary").symlink_to(home.root / "vault")
    configure(home, 'exclude = ["~/diary"]')
    home.sync(session("s1", str(home.root / "vault")), session("s2", "/work/a"))
    assert stored_paths(home) == ["projects/-work-a/s2.jsonl"]


def test_an_excluded_session_goes_whole_and_comes_in_once_the_pattern_is_gone(home):
    private = session("s1", "/work/diary")
    helper = private.subagent("a1", agentType="Explore")
    helper.respond("m-a1", cwd="/tmp")
    result = home.projects / "-work-diary/s1/tool-results/t1.txt"
    result.parent.mkdir(parents=True)
    result.write_text("Dear diary")
    configure(home, 'exclude = ["diary"]')
    assert home.sync(private, helper, session("s2", "/work/a")).excluded_files == 4
    home.write(private).unlink()
    home.sync()
    assert stored_paths(home) == ["projects/-work-a/s2.jsonl"]
    configure(home, "")
    assert home.sync(private).files == 4


def test_a_subagent_whose_session_has_expired_is_not_mistaken_for_a_namesake(home):
    helper = session("s1", "/work/diary-tools").subagent("a1", agentType="Explore")
    helper.respond("m-a1")
    configure(home, 'exclude = ["diary"]')
    assert home.sync(helper).files == 2
