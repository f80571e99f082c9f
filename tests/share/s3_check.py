"""Run by `make s3`, against SeaweedFS on loopback. WEED names its program."""

import json
import os
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, suppress
from itertools import cycle

import pytest
from pyarrow import fs

from ccetl.share.export.address import address_of
from ccetl.share.export.bucket import Bucket
from ccetl.share.team.fetching import ExportChangedError
from export_states import NEW, OLD, fail_at_every_write, publish, state_of
from exports import session

KEY, SECRET = "dummy-key-id", "dummy-secret"


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in sockets]


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    folder = tmp_path_factory.mktemp("s3")
    identity = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [f"{part}.port{grpc}" for part in ("master", "volume", "filer", "s3") for grpc in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    flags = {"dir": folder, "ip": "127.0.0.1", "ip.bind": "127.0.0.1", "s3.config": folder / "s3.json", **ports}
    flags |= {"master.telemetry": "false", "s3.port.iceberg": 0, "master.volumeSizeLimitMB": 64, "volume.max": 50}
    command = [os.environ["WEED"], "server", "-s3", *(f"-{name}={value}" for name, value in flags.items())]
    address = f"http://127.0.0.1:{ports['s3.port']}"
    with (folder / "log").open("w") as log, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        server = subprocess.Popen(command, cwd=folder, env={"HOME": str(folder)}, stdout=log, stderr=log)
        try:
            for _ in range(120):
                with suppress(OSError):
                    admin(address).create_dir("team")
                    break
                time.sleep(0.5)
            yield address
        finally:
            server.kill()
            server.wait()


def admin(endpoint):
    return fs.S3FileSystem(
        access_key=KEY, secret_key=SECRET, endpoint_override=endpoint, region="us-east-1", allow_bucket_creation=True
    )


@pytest.fixture(autouse=True)
def credentials(endpoint, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)


def test_a_team_exports_to_a_bucket_and_reads_it_back(home, monkeypatch):
    shared = home.write(session("shared", at="2026-05-05T10:00:00"))
    for person in ("ada", "bo"):
        home.run("sync", shared, home.write(session(person)), "--warehouse", person)
        home.run("export", f"s3://team/our exports/{person}", "--label", person, "--warehouse", person)
    uploads, upload = [], Bucket._upload
    monkeypatch.setattr(Bucket, "_upload", lambda bucket, name: uploads.append(name) or upload(bucket, name))
    nightly = ("--warehouse", "bo", "--export", "s3://team/our exports/bo", "--json")

    home.run("sync", shared, *nightly)
    assert uploads == []
    summary = json.loads(home.run("sync", home.write(session("more")), *nightly).out)["export"]
    assert len(uploads) == summary["written"] + 1
    assert summary["unchanged"] >= summary["written"] > 0

    query = "select source, message_id from usage order by all"
    found = home.run("sql", query, "--from", "s3://team/our exports", "--format", "csv").out.split()
    assert found[1:] == ["ada,m-ada", "ada,m-shared", "bo,m-bo", "bo,m-more"]
    assert "s3://team/our exports/bo" in home.run("forget", "--session", "more", "--yes", "--warehouse", "bo").out


def test_an_upload_that_fails_is_finished_by_the_next(tmp_path):
    fail_at_every_write(lambda number: Bucket(address_of(f"s3://team/failures/{number}")), tmp_path)


def test_a_reader_during_uploads_sees_whole_states(tmp_path):
    address = address_of("s3://team/race")
    publish(Bucket(address), OLD)

    def upload():
        for _, state in zip(range(30), cycle((NEW, OLD)), strict=False):
            publish(Bucket(address), state)

    writer, seen = threading.Thread(target=upload), []
    writer.start()
    while writer.is_alive():
        with suppress(ExportChangedError):
            seen.append(state_of(Bucket(address), tmp_path))

    assert OLD in seen
    assert NEW in seen
    assert [state for state in seen if state not in (OLD, NEW)] == []


def test_the_nightly_command_needs_only_the_credentials_file(home, endpoint):
    home.write(session("s1"))
    (home.root / ".aws").mkdir()
    (home.root / ".aws/credentials").write_text(f"[default]\naws_access_key_id={KEY}\naws_secret_access_key={SECRET}")
    bare = {name: value for name, value in os.environ.items() if not name.startswith("AWS_") or "METADATA" in name}

    job = home.spawn("sync", "--export", f"s3://team/nightly?endpoint_override={endpoint}", env=bare)

    assert (job.communicate(timeout=100)[1], job.returncode) == ("", 0)
    assert "_ccetl_export.json" in Bucket(address_of("s3://team/nightly")).sizes()


@pytest.mark.parametrize("variable", ["AWS_SECRET_ACCESS_KEY", "AWS_ACCESS_KEY_ID", "AWS_ENDPOINT_URL"])
def test_a_refusal_is_told_without_a_secret(home, monkeypatch, variable):
    home.write(session("s1"))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(
            variable, f"http://127.0.0.1:{deaf.getsockname()[1]}" if "URL" in variable else "dummy-wrong"
        )
        failed = home.run("sync", "--export", "s3://team/ada", code=1)

    assert "s3://team/ada cannot be used" in failed.err
    assert "dummy" not in failed.out + failed.err + home.warehouse.sync_log.read_text()
