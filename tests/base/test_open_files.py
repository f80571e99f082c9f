import os

import pytest

from ccetl.store import disk

pytestmark = pytest.mark.skipif(os.name != "nt", reason="Elsewhere an open file can be replaced.")


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path, monkeypatch):
    (path := tmp_path / "state.json").write_bytes(b"old")
    with path.open("rb") as reader:
        monkeypatch.setattr(disk, "sleep", lambda seconds: None)
        with pytest.raises(PermissionError):
            disk.overwrite(path, b"new")
        monkeypatch.setattr(disk, "sleep", lambda seconds: reader.close())
        disk.overwrite(path, b"new")
    assert path.read_bytes() == b"new"
