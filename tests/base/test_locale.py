import os
import subprocess
import sys

import pytest

from builders import jsonl
from histories import chat

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere file names do not depend on the locale.")
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture(autouse=True)
def settings(home):
    (home.root / "café").mkdir()
    (home.root / "café/é.jsonl").write_bytes(jsonl(chat().records))
    home.warehouse.root.mkdir()
    (home.warehouse.root / "config.toml").write_text('sources = ["~/café"]\nexclude = ["/日記"]', encoding="utf-8")


def test_the_command_reads_any_name_in_an_ascii_locale(home):
    with home.spawn("sync", env=os.environ | ASCII) as process:
        assert (process.communicate()[1], process.returncode) == ("", 0)
    assert home.column("select path from files") == [f"{home.root}/café/é.jsonl"]


def test_a_script_is_told_what_to_set():
    script = [sys.executable, "-c", "import ccetl; ccetl.Warehouse().sync()"]
    done = subprocess.run(script, env=os.environ | ASCII, capture_output=True, text=True)
    assert done.stderr.endswith("is no file name in this locale. Set PYTHONUTF8=1.\n")
