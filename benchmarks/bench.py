"""Runs ccetl and, if it is installed, ccusage in turn, and prints medians and ratios. The logs are only read."""

import argparse
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import duckdb
from measuring import CCETL, Measure, measure, median, scratch_environment, size_of

from builders import Log, jsonl
from ccetl.model.query.library import shipped_views
from ccetl.model.query.quoting import literal
from sample_logs import write_sample

STATUS_INPUT = b'{"rate_limits": {"five_hour": {"used_percentage": 42, "resets_at": 4102444800}}}'
BASELINE = "ccusage: daily report"
ENTITIES = ("events", "messages", "content_blocks", "tool_calls", "usage", "threads", "subagents", "sessions", "turns")


class Bench:
    def __init__(self, logs, scratch):
        self.logs, self.scratch = logs, scratch
        self.warehouse, self.fresh = scratch / "warehouse", scratch / "fresh.jsonl"
        self.environment = scratch_environment(scratch / "home", CCETL_WAREHOUSE=str(self.warehouse))
        self.measures, self.sizes = defaultdict(list), {}

    def time(self, name, command, given=b"", **settings):
        self.measures[name].append(measure(command, self.environment | settings, given))
        print(f"{name}: {self.measures[name][-1].seconds:.2f} s", file=sys.stderr)

    def ccetl(self):
        daily = [*CCETL, "report", "daily_usage"]
        self.from_nothing("ccetl: from no warehouse to the daily report", daily, self.projects())
        shutil.rmtree(self.warehouse, ignore_errors=True)
        self.fresh.write_bytes(b"")
        sync = [*CCETL, "sync", self.logs, self.fresh]
        self.time("ccetl: first sync", sync)
        self.sizes["ccetl"] = size_of(self.warehouse)
        self.time("ccetl: sync with nothing new", sync)
        self.time("ccetl: the daily report, with nothing new", daily)
        self.fresh.write_bytes(one_megabyte("asked"))
        self.time("ccetl: the daily report, with 1 MB of new lines", daily)
        self.fresh.write_bytes(one_megabyte("asked") + one_megabyte("synced"))
        self.time("ccetl: sync of 1 MB", sync)
        self.time("ccetl: report --by day", [*CCETL, "report", "--by", "day"])
        self.time("ccetl: report", [*CCETL, "report"])
        self.time("ccetl: search", [*CCETL, "search", "no such phrase"])
        self.time("ccetl: explain", [*CCETL, "explain"])
        self.time("ccetl: advise", [*CCETL, "advise"])
        self.time("ccetl: statusline", [*CCETL, "statusline"], given=STATUS_INPUT)
        self.shell()
        self.from_nothing("ccetl: from no warehouse to the daily report, on 5 MB", daily, self.five_megabytes())
        self.time("ccetl: dashboard", [*CCETL, "dashboard", self.scratch / "dashboard.html"])

    def from_nothing(self, name, question, projects):
        home = self.scratch / "new-home"
        shutil.rmtree(home, ignore_errors=True)
        environment = scratch_environment(home)
        (home / ".claude").mkdir()
        (home / ".claude/projects").symlink_to(projects)
        self.time(name, question, CCETL_WAREHOUSE="", **environment)

    def five_megabytes(self):
        small = self.scratch / "small"
        if not small.exists():
            size = 0
            for log in sorted(self.projects().glob("*/*.jsonl")):
                if size + log.stat().st_size <= 5e6:
                    size += log.stat().st_size
                    (small / log.parent.name).mkdir(parents=True, exist_ok=True)
                    shutil.copy(log, small / log.parent.name)
        return small

    def shell(self):
        """On a connection that is open, and has answered one query."""
        with duckdb.connect(self.warehouse / "ccetl.duckdb", read_only=True) as shell:
            middling = "select session_id from sessions order by calls, session_id limit 1 offset "
            ((session,),) = shell.execute(middling + "(select count(*) // 2 from sessions)").fetchall()
            queries = {f"{name} by project": f"select project, count(*) from {name} group by all" for name in ENTITIES}
            queries["one session's blocks"] = f"from content_blocks where session_id = {literal(session)}"
            for name, query in queries.items():
                began = time.perf_counter()
                shell.execute(f"create or replace temp table answer as {query}")
                self.measures[f"shell: {name}"].append(Measure(time.perf_counter() - began, 0))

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


def one_megabyte(name):
    log = Log(name)
    for number in range(350):
        log.call(f"{name}-{number}", "Read", file_path=f"/work/orchard/{number}.py")
        log.answer(f"{name}-{number}", " ".join(str(number * word) for word in range(350)))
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
    parser.add_argument("--slow-runs", type=int, default=1, help="how many of them time every view")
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
        bench.print_table()


if __name__ == "__main__":
    main()
