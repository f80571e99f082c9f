"""`make mutants`: make each break of `mutants.toml` in a copy of the project, and say whether a test notices.

Arguments pick the files whose paths hold them. It fails if a break goes unnoticed or no longer applies, or if a
counting step has none.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
BREAKS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
# A break that DuckDB or Python cannot even read would fail any test, and shows nothing.
UNREADABLE = ("Parser Error", "Binder Error", "SyntaxError", "NameError")
FAILURE = re.compile(r"^(?:FAILED|ERROR) (tests/\S+::\w+)", re.MULTILINE)


def run_tests(copy, *tests):
    command = [sys.executable, "-m", "pytest", "-x", "-q", "--tb=line", "-o", "faulthandler_timeout=60", *tests]
    environment = os.environ | {"PYTHONPATH": str(copy / "etl")}
    return subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True, check=False)


def verdict_on(copy, name, text, replacement, tests):
    """With the test that caught it, if one did."""
    path = copy / name
    source = path.read_text(encoding="utf-8") if path.exists() else ""
    if text not in source:
        return "stale", None
    path.write_text(source.replace(text, replacement, 1), encoding="utf-8")
    done = run_tests(copy, f"tests/{tests}")
    path.write_text(source, encoding="utf-8")
    if done.returncode == 0:
        return "missed", None
    failure = FAILURE.search(done.stdout)
    return (
        ("caught", failure[1]) if failure and not any(sign in done.stdout for sign in UNREADABLE) else ("stale", None)
    )


def verdicts(copy, wanted):
    steps = [path.relative_to(ROOT).as_posix() for path in ROOT.glob("sql/resolve/*/*.sql")]
    for name in sorted({*steps, *BREAKS}):
        if wanted and not any(word in name for word in wanted):
            continue
        if name not in BREAKS:
            yield "no break", None, name
        for text, replacement, tests in BREAKS.get(name, ()):
            yield *verdict_on(copy, name, text, replacement, tests), f"{name}: {' '.join(text.split())}"


def main(wanted):
    tally, catchers = Counter(), set()
    with tempfile.TemporaryDirectory(prefix="ccetl-mutants-") as folder:
        for name in ("etl", "sql", "tests", "scripts", "docs"):
            shutil.copytree(ROOT / name, Path(folder, name))
        shutil.copy(ROOT / "pyproject.toml", folder)
        for verdict, catcher, about in verdicts(Path(folder), wanted):
            tally[verdict] += 1
            catchers |= {catcher} - {None}
            print(f"{verdict:<9}{about}", flush=True)
        if catchers and (unbroken := run_tests(Path(folder), *sorted(catchers))).returncode:
            return f"{unbroken.stdout}\nThis test fails with no break too, so it has caught nothing."
    print(", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()))
    return tally.keys() != {"caught"}


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
