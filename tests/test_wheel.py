import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from histories import chat


def test_the_wheel_runs_outside_the_checkout_with_its_sql_and_prices(home):
    (wheel,) = WheelBuilder(str(Path(__file__).parents[1])).build(directory=str(home.root), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(home.root / "site")
    assert sorted(path.name.partition("-")[0] for path in (home.root / "site").iterdir()) == ["ccetl", "ccetl"]
    home.sync(chat())
    script = (
        "import ccetl.model.query.library as library, ccetl.__main__ as cli; "
        "print(library.shipped_views()['usage'].path); cli.main()"
    )
    command = [sys.executable, "-c", script, "sql", "select count(cost_usd) as priced from usage", "--format", "csv"]
    environment = os.environ | {"PYTHONPATH": str(home.root / "site")}
    printed = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == [str(home.root / "site/ccetl/sql/entities/usage.sql"), "priced", "2"]
