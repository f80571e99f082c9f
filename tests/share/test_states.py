import os
import shutil
import socket

import pytest

from ccetl.base.errors import CcetlError, UsageError
from ccetl.share.export.address import BucketAddress, address_of, lasting_address
from ccetl.share.export.bucket import Bucket
from ccetl.share.export.folder import Folder
from ccetl.share.team.fetching import ExportChangedError, Fetcher
from ccetl.share.team.finding import find_exports
from export_states import NEW, OLD, PART, fail_at_every_write, publish, state_of

JUNE = f"usage/month=2026-06/{PART}"


@pytest.fixture
def team(tmp_path):
    for person in ("ada", "bo"):
        (tmp_path / "team" / person).mkdir(parents=True)
        publish(Folder(tmp_path / "team" / person), OLD)
    return tmp_path / "team"


def read_all(team):
    place = Folder(team)
    fetcher = Fetcher(place, team.parent, keeps_copies=False)
    return [fetcher.fetch(export, part).read_text() for export in find_exports(place, print) for part in export.parts]


def test_a_reader_sees_a_whole_state_wherever_a_writer_stops(tmp_path):
    def new_folder(number):
        (tmp_path / str(number)).mkdir()
        return Folder(tmp_path / str(number))

    fail_at_every_write(new_folder, tmp_path)


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        (lambda bo: (bo / JUNE).unlink(), f"{JUNE} is missing"),
        (lambda bo: (bo / JUNE).write_text("o"), f"{JUNE} has 1 bytes, not 3"),
        (lambda bo: (bo / JUNE).write_text("odd"), f"{JUNE} is not the file that was exported"),
        (lambda bo: shutil.rmtree(bo / "usage"), "is missing"),
        (lambda bo: (bo / "_ccetl_export.json").unlink(), "_ccetl_export.json is missing"),
        (lambda bo: os.truncate(bo / "_ccetl_export.json", 90), "_ccetl_export.json cannot be read"),
        (lambda bo: shutil.copy(bo / JUNE, bo / JUNE.replace("0123", "4567")), "is from another export"),
    ],
)
def test_a_damaged_export_is_named_and_not_read(team, damage, told):
    damage(team / "bo")

    with pytest.raises(CcetlError, match="half copied or damaged") as refusal:
        read_all(team)

    assert str(refusal.value).startswith(str(team / "bo"))
    assert told in str(refusal.value)


def test_the_next_export_mends_a_part_whose_bytes_changed(team):
    (team / "bo" / JUNE).write_text("odd")

    assert publish(Folder(team / "bo"), OLD).written == 1
    assert state_of(Folder(team / "bo"), team.parent) == OLD


def test_exports_are_found_at_any_depth_and_through_links_but_not_in_hidden_folders(team, symlinks):
    shutil.rmtree(team / "ada/mine")
    shutil.copytree(team / "ada", team / ".stversions/ada")
    shutil.copytree(team / "ada", team / "$RECYCLE.BIN/ada")
    (team / "bo").rename(team.parent / "elsewhere")
    (team / "berlin/cy").mkdir(parents=True)
    (team / "berlin/cy/.ccetl-staged-0").touch()
    (team / "berlin/di").mkdir()
    (team / "berlin/di/Desktop.ini").touch()
    (team / "berlin/bo").symlink_to(team.parent / "elsewhere")
    (team / "berlin/loop").symlink_to(team)
    record = team / "ada/_ccetl_export.json"
    record.write_bytes(b"\xef\xbb\xbf" + record.read_bytes().replace(b"\n", b"\r\n"))
    warnings = []

    assert [export.prefix for export in find_exports(Folder(team), warnings.append)] == ["ada/", "berlin/bo/"]
    assert warnings == [
        f"{team / 'berlin' / name} has not finished its first export, or its first copy, so it is not in these totals."
        for name in ("cy", "di")
    ]
    shutil.rmtree(team.parent / "elsewhere")
    with pytest.raises(CcetlError, match="bo is a link to something that is missing"):
        find_exports(Folder(team), print)


def test_an_export_that_moves_on_under_a_reader_is_not_called_damaged(team):
    fetcher = Fetcher(Folder(team), team.parent, keeps_copies=False)
    ada, _ = find_exports(Folder(team), print)
    fetcher.fetch(ada, ada.parts[1])
    publish(Folder(team / "ada"), NEW)

    with pytest.raises(ExportChangedError):
        fetcher.fetch(ada, ada.parts[2])
    with pytest.raises(ExportChangedError):
        fetcher.check_unchanged()


def test_no_folder_of_a_shared_export_is_private(tmp_path, monkeypatch):
    """On Windows, a file made in a private folder stays private wherever it is moved."""
    modes, mkdir = set(), os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode=0o777: modes.add(mode) or mkdir(path, mode))

    publish(Folder(tmp_path), OLD)

    assert modes == {0o777}


@pytest.mark.parametrize("typed", ["s3://team/ada", " S3://team//ada/ ", "s3:/team/ada"])
def test_a_bucket_has_one_spelling(typed):
    assert str(address_of(typed)) == "s3://team/ada"


@pytest.mark.parametrize(
    "typed",
    [
        "s3://key:hunter2@team/ada",
        "s3://key:hun/ter2@team/ada",
        "gs://team/ada?token=hunter2",
        "s3://team?endpoint_override=http://me:hunter2@127.0.0.1",
        "https://me:hunter2@127.0.0.1/team",
        "s3://team/../hunter2",
        "s3://",
    ],
)
def test_an_address_that_may_hold_a_secret_is_refused_and_not_repeated(typed):
    with pytest.raises(UsageError) as refusal:
        address_of(typed)
    assert "ter2" not in str(refusal.value)


def test_the_nightly_job_gets_the_server_and_no_secret(home, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:9")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "hunter2-id")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
    monkeypatch.setenv("AWS_REGION", "garden")

    printed = home.run("schedule", "install", "--export", "s3://team/ada", "--scheduler", "systemd", "--dry-run")

    assert "s3://team/ada?endpoint_override=http://127.0.0.1:9&region=garden" in printed.out
    assert "will not see AWS_ACCESS_KEY_ID" in printed.err
    assert "hunter2" not in printed.out + printed.err
    assert lasting_address("out", print) == str(home.root / "out")


def test_googles_client_gives_up_on_a_server_that_is_not_there(monkeypatch):
    monkeypatch.setattr("ccetl.share.export.bucket._RETRY_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        # The name of the user makes the client anonymous, so that it looks for no credentials.
        options = ("endpoint_override", f"127.0.0.1:{closed.getsockname()[1]}"), ("scheme", "http")
        with pytest.raises(CcetlError, match="Retry policy exhausted"):
            Bucket(BucketAddress("gs", "anonymous@team/ada", options)).read("record")
