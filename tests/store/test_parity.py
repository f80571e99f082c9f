import errno
import io
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ccetl.store.parity import Parity


def protect(folder, sizes):
    files = {f"part-{number}": Random(number).randbytes(size) for number, size in enumerate(sizes)}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    (folder / "parity").write_bytes(Parity.of({name: folder / name for name in files}).encoded())
    return Parity.read(folder / "parity"), files


def garble(path, start, length):
    content = bytearray(path.read_bytes())
    content[start : start + length] = bytes(byte ^ 0xFF for byte in content[start : start + length])
    path.write_bytes(content)


@settings(max_examples=100)
@given(st.lists(st.integers(1, 30_000), min_size=1, max_size=4), st.integers(0, 1 << 20), st.integers(1, 4096))
def test_any_run_of_4_kb_is_restored(tmp_path, sizes, place, length):
    parity, files = protect(tmp_path, sizes)
    assert parity.restore(tmp_path) == {}
    name = sorted(files)[place % len(files)]
    garble(tmp_path / name, place % len(files[name]), length)
    assert parity.restore(tmp_path) == {tmp_path / name: files[name]}


def test_a_large_batch_survives_64_kb_for_little_more_room(tmp_path):
    parity, files = protect(tmp_path, [4 << 20, 900])
    garble(tmp_path / "part-0", 123_457, 64 << 10)
    assert parity.restore(tmp_path) == {tmp_path / "part-0": files["part-0"]}
    assert (tmp_path / "parity").stat().st_size < 0.02 * (4 << 20)


def test_a_cut_a_longer_file_and_a_lost_small_one_are_restored_and_too_much_damage_is_not(tmp_path):
    parity, files = protect(tmp_path, [20_000, 900, 10])
    (tmp_path / "part-0").write_bytes(files["part-0"][:-100])
    (tmp_path / "part-1").unlink()
    (tmp_path / "part-2").write_bytes(files["part-2"] + b"more")
    assert parity.restore(tmp_path) == {tmp_path / name: content for name, content in files.items()}
    garble(tmp_path / "part-0", 0, 10)
    assert parity.restore(tmp_path)[tmp_path / "part-0"] is None


def test_a_sector_that_the_disk_cannot_read_is_restored(tmp_path):
    class WithBadSector(io.FileIO):
        def read(self, size):
            if self.tell() == 8192:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    parity, files = protect(tmp_path, [20_000])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "open", lambda path, *mode, **options: WithBadSector(path))
        assert parity.restore(tmp_path) == {tmp_path / "part-0": files["part-0"]}
