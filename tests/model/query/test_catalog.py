import subprocess
import sys

import duckdb

from ccetl.store.folder import WarehouseFolder
from histories import chat

SHELL = """
import duckdb, sys
shell = duckdb.connect(sys.argv[1])
for query in sys.stdin:
    print(shell.execute(query).fetchall(), flush=True)
"""


def test_an_open_shell_blocks_nothing_sees_new_rows_and_keeps_its_own_tables(home, monkeypatch):
    home.warehouse = WarehouseFolder(home.root / "it's [a] team=x" / "wh")
    home.sync(chat("s1"))
    command = [sys.executable, "-c", SHELL, home.warehouse.catalog]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as shell:

        def ask(query):
            print(query, file=shell.stdin, flush=True)
            return shell.stdout.readline().strip()

        ask("create table notes as select 'mine' as note")
        home.sync(chat("s2"))
        generation = home.warehouse.generation()
        for path in [*generation.root.rglob("0*")]:
            path.with_name(f"._{path.name}").write_bytes(b"Finder")
        assert ask("select count(*) from usage") == "[(4,)]"
        assert "views are out of date" in home.run("rebuild", "--warehouse", home.warehouse.root).err
        assert ask("select count(*) from usage") == "[(4,)]"
        shell.communicate()

    home.warehouse = WarehouseFolder(home.warehouse.root.rename(home.root / "moved"))
    home.sync()
    assert [folder.name for folder in home.warehouse.generation_folders()] == ["gen-0002"]
    with duckdb.connect(home.warehouse.catalog) as reopened:
        assert reopened.execute("select note, count(*) from usage, notes group by 1").fetchall() == [("mine", 4)]
        plan = reopened.execute("explain (format json) select raw from events limit 5").fetchall()[0][1]
    # The first scan in the plan is the side that streams. Hashing the raw text instead takes gigabytes.
    assert '"raw"' in plan.split("READ_PARQUET")[1] + plan.split("READ_PARQUET")[2]
