"""`ccetl.Warehouse`."""

import re
import subprocess
import sys
from datetime import date
from pathlib import Path

import duckdb
import pytest

import ccetl
from builders import Log
from ccetl.model.query.library import shipped_views


@pytest.fixture
def home(home):
    first, second = Log("abc1"), Log("abc2", cwd="/work/blog", at="2026-06-02T10:00:00")
    first.respond("m1", output=3)
    second.respond("m2", output=40)
    home.write(first)
    home.write(second)
    return home


def test_a_report_outlives_its_commit_and_a_connection_stays_on_its_own(home):
    warehouse = ccetl.Warehouse()
    with pytest.raises(ccetl.SyncError, match="nowhere") as failure:
        warehouse.sync([home.projects, "nowhere"])
    assert failure.value.summary.responses == 2
    report = warehouse.report("daily-usage", since=date(2026, 6, 2))
    connection = warehouse.connect(session="abc1", timezone="Asia/Tokyo").cursor()
    more = Log("abc1", at="2026-06-03T10:00:00").subagent("a1")
    more.respond("m3", output=500)
    assert warehouse.sync(home.write(more)).responses == 1
    assert connection.sql("select hour(ts), output_tokens from usage").fetchall() == [(19, 3)]
    listed = {name for (name,) in connection.sql("show tables").fetchall()}
    assert [view.name for view in shipped_views().values() if view.is_public and view.name not in listed] == []

    home.run("forget", "--session", "abc2", "--yes")
    assert report.select("day, output_tokens").fetchall() == [(date(2026, 6, 2), 40)]
    with pytest.raises(duckdb.IOException):
        connection.sql("from usage").fetchall()


def test_a_misspelt_filter_is_named():
    with pytest.raises(TypeError, match="no filter 'sinse'"):
        ccetl.Warehouse().connect(sinse="7d")


def test_the_manuals_example_runs(home):
    manual = (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    assert list(names["days"].output_tokens) == [3, 40]
    assert len(list(home.root.glob("out/usage/*/*.parquet"))) == 1


def test_workers_need_no_main_guard_and_a_notebook_no_widgets(home):
    script = home.root / "script.py"
    script.write_text("""
import sys, ccetl
print([name for name in ("duckdb", "pyarrow", "typer", "ccetl.jobs.sync") if name in sys.modules], flush=True)
import ccetl.ingest.load.workers
ccetl.ingest.load.workers.IN_PROCESS_BYTES = 0
print(ccetl.Warehouse().sync(jobs=2).responses, "ccetl.ingest.load.pool" in sys.modules)
""")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=100)
    assert (done.stdout, done.stderr) == ("[]\n2 True\n", "")

    # DuckDB knows Jupyter by these signs, and then refuses every setting of its progress bar.
    cell = """
import sys, types, ccetl
sys.modules["IPython"], sys.modules["ipywidgets"] = types.ModuleType("IPython"), None
sys.modules["IPython"].get_ipython = lambda: types.SimpleNamespace(config={"IPKernelApp": {}})
print(ccetl.Warehouse().report("usage").sum("output_tokens").fetchall())
"""
    done = subprocess.run([sys.executable, "-c", cell], capture_output=True, text=True, timeout=100)
    assert done.stdout == "[(43,)]\n", done.stderr
