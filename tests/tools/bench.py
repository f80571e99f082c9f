"""Runs ccetl and whichever peers are installed, in turn, and prints medians and ratios. The logs are only read."""

import argparse
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from measuring import CCETL, measure, median, scratch_environment, size_of
from sample_logs import write_sample

from builders import Log, jsonl
from ccetl.query.library import shipped_views

BASELINE = "ccusage: daily report"
AGENTSVIEW_OFFLINE = {
    "AGENTSVIEW_NO_DAEMON": "1",
    "AGENTSVIEW_TELEMETRY_ENABLED": "0",
    "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1",
}


class Bench:
    def __init__(self, logs, scratch):
        self.logs, self.scratch = logs, scratch
        self.warehouse, self.fresh = scratch / "warehouse", scratch / "fresh.jsonl"
        self.environment = scratch_environment(scratch / "home", CCETL_WAREHOUSE=str(self.warehouse))
        self.measures, self.sizes = defaultdict(list), {}

    def time(self, name, command, **settings):
        self.measures[name].append(measure(command, self.environment | settings))
        print(f"{name}: {self.measures[name][-1].seconds:.2f} s", file=sys.stderr)

    def ccetl(self):
        shutil.rmtree(self.warehouse, ignore_errors=True)
        self.fresh.write_bytes(b"")
        sync = [*CCETL, "sync", self.logs, self.fresh]
        self.time("ccetl: first sync", sync)
        self.sizes["ccetl"] = size_of(self.warehouse)
        self.time("ccetl: sync with nothing new", sync)
        self.fresh.write_bytes(one_megabyte())
        self.time("ccetl: sync of 1 MB", sync)
        self.time("ccetl: report daily_usage", [*CCETL, "report", "daily_usage"])
        self.time("ccetl: search", [*CCETL, "search", "no such phrase"])
        self.time("ccetl: dashboard", [*CCETL, "dashboard", self.scratch / "dashboard.html"])

    def views(self):
        for name, view in shipped_views().items():
            if view.is_public:
                self.time(f"view {name}", [*CCETL, "report", name])

    def ccusage(self, program):
        # It reads only Claude folders.
        claude = self.scratch / "ccusage"
        if not claude.exists():
            claude.mkdir()
            (claude / "projects").symlink_to(self.projects())
        self.time(BASELINE, [program, "claude", "daily", "--offline", "--json"], CLAUDE_CONFIG_DIR=str(claude))

    def agentsview(self, program):
        data = self.scratch / "agentsview"
        shutil.rmtree(data, ignore_errors=True)
        settings = AGENTSVIEW_OFFLINE | {"CLAUDE_PROJECTS_DIR": str(self.projects()), "AGENTSVIEW_DATA_DIR": str(data)}
        self.time("agentsview: first sync", [program, "sync"], **settings)
        self.sizes["agentsview"] = size_of(data)
        self.time("agentsview: sync with nothing new", [program, "sync"], **settings)
        report = [program, "usage", "daily", "--all", "--offline", "--no-sync", "--json"]
        self.time("agentsview: daily report", report, **settings)

    def projects(self):
        return self.logs / "projects" if (self.logs / "projects").is_dir() else self.logs

    def print_table(self):
        medians = {name: median(measures) for name, measures in self.measures.items()}
        print("| Work | Runs | Median, s | x ccusage | Peak, MB |\n|---|--:|--:|--:|--:|")
        for name, (seconds, megabytes) in medians.items():
            ratio = f"{seconds / medians[BASELINE].seconds:.2f}" if BASELINE in medians else ""
            print(f"| {name} | {len(self.measures[name])} | {seconds:.2f} | {ratio} | {megabytes:.0f} |")
        total = size_of(self.logs)
        print(
            f"\nLogs: {total / 1e6:,.0f} MB.",
            *(f"{name} stores {size / total:.1%}." for name, size in self.sizes.items()),
        )


def one_megabyte():
    log = Log("fresh")
    for number in range(350):
        log.call(f"fresh-{number}", "Read", file_path=f"/work/orchard/{number}.py")
        log.answer(f"fresh-{number}", " ".join(str(number * word) for word in range(350)))
    return jsonl(log.records)


def native_ccusage():
    """Its Node launcher would add its own start-up to the baseline."""
    if launcher := shutil.which("ccusage"):
        folders = [folder for folder in Path(launcher).resolve().parents if folder.name == "node_modules"]
        binaries = [path for folder in folders for path in folder.glob("**/@ccusage/ccusage-*/bin/ccusage*")]
        return binaries[0] if binaries else launcher
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="?", type=Path, help="a folder of logs; by default an invented one")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--slow-runs", type=int, default=1, help="how many of them time every view, and agentsview")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="ccetl-bench-") as scratch:
        bench = Bench((options.logs or Path(scratch, "logs")).resolve(), Path(scratch))
        if not options.logs:
            write_sample(bench.logs, sessions=1000)
        for run in range(options.runs):
            if program := native_ccusage():
                bench.ccusage(program)
            bench.ccetl()
            if run < options.slow_runs:
                bench.views()
                if program := shutil.which("agentsview"):
                    bench.agentsview(program)
        bench.print_table()


if __name__ == "__main__":
    main()
