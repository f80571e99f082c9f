"""Run by `make dbt`, which installs dbt-duckdb in an environment of its own. DBT names its program."""

import json
import os
import shutil
import subprocess

import duckdb

from ccetl.model.query.library import shipped_views
from sample_logs import write_sample

MODEL = "select count(*) as calls, sum(cost_usd) as cost_usd from {{ source('ccetl', 'usage') }}"


def test_dbt_builds_on_the_shipped_sources_and_its_key_tests_can_fail(home):
    write_sample(home.projects.parent, sessions=8)
    home.sync()
    views = [name for name, view in shipped_views().items() if view.is_public]
    home.run("export", "out", *(f"--view={name}" for name in views))
    project = home.root / "project"
    (project / "models").mkdir(parents=True)
    shutil.copy(home.root / "out/_dbt_sources.yml", project / "models")
    (project / "models/totals.sql").write_text(MODEL)
    (project / "dbt_project.yml").write_text("name: team\nprofile: team\n")
    (project / "profiles.yml").write_text("team: {target: dev, outputs: {dev: {type: duckdb, path: team.duckdb}}}")

    def build(*flags):
        command = [os.environ["DBT"], "build", "--vars", json.dumps({"ccetl_export": str(home.root / "out")}), *flags]
        quiet = os.environ | {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
        printed = subprocess.run(command, cwd=project, env=quiet, capture_output=True, text=True).stdout
        print(printed[-3000:])
        assert "WARNING" not in printed
        results = json.loads((project / "target/run_results.json").read_text())["results"]
        return {result["unique_id"].split(".")[2]: result["status"] for result in results}

    outcomes = build()
    assert set(outcomes.values()) == {"pass", "success"}
    assert len(outcomes) > sum(shipped_views()[name].grain != "one row" for name in views)
    with duckdb.connect(project / "team.duckdb") as built:
        assert built.sql("select calls from totals").fetchall() == home.rows("select count(*) from usage")

    for table in ("usage", "daily_usage_by_model"):
        part = next(home.root.glob(f"out/{table}/*/*.parquet"))
        shutil.copy(part, part.with_name("twice.parquet"))
    outcomes = build("--select", "source:ccetl.usage", "source:ccetl.daily_usage_by_model")
    assert list(outcomes.values()).count("fail") == 2
