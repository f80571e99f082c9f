"""Every format that a release has written must keep opening. `formats/` holds a small warehouse of each."""

import errno
import json
import shutil
from collections import Counter
from pathlib import Path

import duckdb
import pytest
from pyarrow.parquet import read_schema, read_table

from ccetl.jobs.rebuild import rebuild
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import FORMAT, SCHEMA_BATCH, TABLES
from every_record import DIGESTS, digests
from histories import chat, contents, stored_files

FIXTURES = Path(__file__).parent / "formats"
CONTENTS = """select count(*), sum(output_tokens), (select max(bytes_pending) from files),
    (select report from subagents where session_id = 's1'), (select round(cost_usd, 2) from pears)
    from usage where session_id = 's1'"""
NEEDS_A_FORMAT = (
    "The parser's output has changed. Raise FORMAT if the present one is released, so that old logs are parsed again. "
    "Then run `make fixture`."
)


def unpack(version, folder):
    shutil.unpack_archive(FIXTURES / f"{version}.zip", folder)
    return WarehouseFolder(folder / "warehouse")


def answer(home, query):
    return home.run("sql", query, "--format", "csv").out.splitlines()[1:]


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_each_format_opens_whole_with_all_that_its_user_added(home, version):
    warehouse = unpack(version, home.root)
    warehouse.remember(exports=[str(home.root / "export")])
    files = stored_files(warehouse)
    home.run("verify")
    assert answer(home, CONTENTS) == ["4,40,9,Three trees.,4.0"]
    assert stored_files(warehouse) == files

    assert home.sync(chat("later"), chat("forgotten")).excluded_files == 1
    assert (len(warehouse.generation_folders()), warehouse.aside_folders()) == (1, [])
    with duckdb.connect(warehouse.catalog, read_only=True) as shell:
        assert shell.execute("select note, round(cost_usd, 2) from notes, pears").fetchall() == [("Mine", 4)]
        calls = shell.execute("select count(*) from usage").fetchall()
    if version < FORMAT:
        home.run("export", "export")
        assert duckdb.sql(f"select count(*) from '{home.root}/export/usage/**/*.parquet'").fetchall() == calls


def test_an_old_warehouse_that_is_read_only_answers_and_is_left_as_it_was(home, monkeypatch):
    def refuse(lock_file, on_wait, **options):
        raise OSError(errno.EROFS, "Read-only file system", str(lock_file))

    before = contents(unpack(1, home.root).root)
    monkeypatch.setattr("ccetl.store.folder.exclusive", refuse)
    assert answer(home, CONTENTS) == ["4,40,9,Three trees.,4.0"]
    assert contents(home.warehouse.root) == before


def test_the_parsers_output_cannot_change_without_a_new_format(home):
    def everything():
        generation = warehouse.generation()
        for table in TABLES:
            paths = [path for path in generation.paths_of(generation.live_batches()) if path.parent.name == table]
            rows = [row for path in paths for row in read_table(path).to_pylist()] if table != "files" else []
            yield table, read_schema(generation.part(table, SCHEMA_BATCH)), Counter(map(repr, rows))

    warehouse = unpack(FORMAT, home.root)
    saved = list(everything())
    rebuild(warehouse, print)
    for old, new in zip(saved, everything(), strict=True):
        assert new == old, NEEDS_A_FORMAT


def test_nor_can_what_any_branch_of_the_parser_gives():
    assert digests() == json.loads((DIGESTS / f"{FORMAT}.json").read_text()), NEEDS_A_FORMAT


def test_a_later_ccetl_upgrades_by_replay_and_merges_without_touching(home, monkeypatch):
    old, other = unpack(FORMAT, home.root), unpack(FORMAT, home.root / "other")
    files = stored_files(old)
    for module in ("store.generation", "store.folder", "jobs.writing", "jobs.readiness"):
        monkeypatch.setattr(f"ccetl.{module}.FORMAT", FORMAT + 1)
    monkeypatch.setattr("ccetl.formats.claude_code.responses.model_named", lambda model: ("fixed", False, None))
    printed = home.run("sql", "select distinct canonical_model from usage", "--format", "csv")
    assert (printed.out.split(), "Upgrading" in printed.err) == (["canonical_model", "fixed"], True)
    assert (old.generation().format, stored_files(old)) == (FORMAT + 1, files)

    home.run("merge", other.root, "--warehouse", "third")
    assert (stored_files(WarehouseFolder(home.root / "third")), other.generation().format) == (files, FORMAT)
