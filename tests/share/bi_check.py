"""Run by `make bi-check`: what `make bi` shows in a real browser. SUPERSET names the program."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.fixture
def address(home):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [sys.executable, ROOT / "bi/start.py", os.environ["SUPERSET"], "--state", "bi", "--port", str(port)]
    paths = [ROOT / "tests", ROOT / "scripts", *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as started:
        try:
            address = next(line.split()[1] for line in started.stdout if line.startswith("Open "))
            while started.poll() is None:
                with socket.socket() as knock:
                    if not knock.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.5)
            yield address
        finally:
            started.send_signal(signal.SIGINT)


def test_superset_shows_the_totals_of_ccetl_report(home, address):
    def report(view, *flags):
        return json.loads(home.run("report", view, "--format", "json", *flags).out)

    def chart(title):
        return page.locator(f'[data-test-chart-name="{title}"]')

    def table(title):
        rows = chart(title).locator("tbody tr")
        rows.first.wait_for()
        return sorted(re.split(r"\s*\t\s*", row.strip()) for row in rows.all_inner_texts())

    def costs(name, rows):
        return sorted([Path(row[name]).name, f"${row['cost_usd']:,.2f}", f"{row['calls']:,}"] for row in rows)

    home.run("sync", "bi/sample/logs")
    (totals,) = report("usage_summary")
    by_source = report("cost_by_source", "--from", "bi/sample/team")
    by_repository = report("cost_by_repository", "--from", "bi/sample/team")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1280, "height": 1330})
        page.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        page.goto(address)
        page.fill("#username", "admin")
        page.fill("#password", (home.root / "bi/password").read_text())
        page.click("[type=submit]")

        expect(chart("Cost")).to_contain_text(f"${totals['cost_usd']:,.2f}")
        expect(chart("Model calls")).to_contain_text(f"{totals['calls']:,}")
        expect(chart("Output tokens")).to_contain_text(f"{totals['output_tokens']:,}")
        assert table("Cost by model") == costs("model", report("cost_by_model"))
        figures = sorted(row[1:] for row in costs("repository", by_repository))
        assert sorted(row[1:] for row in table("Cost by repository")) == figures
        assert table("Cost by source") == costs("source", by_source)
        tools = [[row["tool_name"], f"{row['calls']:,}", f"{row['errors']:,}"] for row in report("tool_frequency")]
        assert table("Tools") == sorted(tools)
        chart("Cost by day (UTC)").locator("canvas").wait_for()
        page.wait_for_timeout(2000)  # The bars grow.
        page.screenshot(path=ROOT / "build/superset.png")

        page.get_by_role("combobox", name="Source").click()
        page.get_by_role("combobox", name="Source").fill(by_source[-1]["source"])
        page.locator(".ant-select-item-option", has_text=by_source[-1]["source"]).first.click()
        page.get_by_role("button", name="Apply filters").click()
        expect(chart("Cost")).to_contain_text(f"${by_source[-1]['cost_usd']:,.2f}")
