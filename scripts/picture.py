"""Makes the manual's pictures from the sample logs. `make docs` runs it.

docs/explain.svg is what `ccetl explain` prints. docs/session.png and docs/dashboard.png show the tops of those pages,
and need Chromium.
"""

import io
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.text import Text

from sample_logs import sample_environment

DOCS = Path(__file__).parents[1] / "docs"
WIDTH = 100
SESSION = "5a3b"  # It has subagents, a compaction and cache misses.
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def ccetl(environment: dict[str, str], *arguments: str) -> str:
    return subprocess.check_output([sys.executable, "-m", "ccetl", *arguments], env=environment, encoding="utf-8")


def as_svg(printed: str) -> str:
    console = Console(width=WIDTH, record=True, file=io.StringIO())
    console.print(Text.assemble(("$ ccetl explain\n", "bold green"), printed.rstrip()))
    svg = console.export_svg(title="ccetl", unique_id="ccetl")
    return re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)  # These would fetch a font from the web.


def take_screenshot(chromium: str, page: Path, size: str, environment: dict[str, str]) -> None:
    # The sandbox does not start as root, and the page is our own.
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--hide-scrollbars"]
    picture = [f"--window-size={size}", "--virtual-time-budget=10000", f"--screenshot={DOCS / page.stem}.png"]
    subprocess.run([chromium, *flags, *picture, page.as_uri()], env=environment, check=True, capture_output=True)


def main() -> None:
    with TemporaryDirectory() as folder:
        environment = sample_environment(Path(folder)) | {"COLUMNS": str(WIDTH)}
        ccetl(environment, "sync", "--source", "demo")
        (DOCS / "explain.svg").write_text(as_svg(ccetl(environment, "explain")), encoding="utf-8", newline="\n")
        if CHROMIUM is None:
            print("Chromium is not installed, so the screenshots stay as they are.", file=sys.stderr)
            return
        session, dashboard = Path(folder) / "session.html", Path(folder) / "dashboard.html"
        session.write_text(ccetl(environment, "show", SESSION, "--format", "html"), encoding="utf-8")
        take_screenshot(CHROMIUM, session, "1000,900", environment)
        ccetl(environment, "dashboard", str(dashboard))
        take_screenshot(CHROMIUM, dashboard, "1280,1500", environment)


if __name__ == "__main__":
    main()
