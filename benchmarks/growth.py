"""Measures the shapes of data that could make ccetl slow: `make growth ARGS=CASE`."""

import argparse
import os
import tempfile
import time
from pathlib import Path

import duckdb
import psutil
from bench import one_megabyte
from measuring import CCETL, measure, median, scratch_environment, size_of

from builders import Log, jsonl
from ccetl.jobs.catching_up import catch_up
from ccetl.jobs.readiness import made_ready
from ccetl.jobs.sync import sync
from ccetl.model.query.library import shipped_views
from ccetl.store.folder import WarehouseFolder
from histories import chat
from sample_logs import write_sample


class Site:
    def __init__(self, root):
        self.logs, self.warehouse = root / "projects", WarehouseFolder(root / "warehouse")
        self.environment = scratch_environment(root / "home", CCETL_WAREHOUSE=str(self.warehouse.root))

    def append(self, log):
        path = self.logs / log.relative_path
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(jsonl(log.records))
        return path

    def show(self, label, *arguments, runs=1):
        seconds, megabytes = median([measure([*CCETL, *arguments], self.environment) for _ in range(runs)])
        print(f"{label}: {seconds:.2f} s, {megabytes:.0f} MB", flush=True)

    def load(self):
        self.show(f"sync of {size_of(self.logs) / 1e6:,.0f} MB", "sync", self.logs)

    def daily_work(self):
        self.show("daily_usage", "report", "daily_usage", runs=5)
        self.show("idle sync", "sync", self.logs, runs=3)
        fresh = self.warehouse.root.with_name("fresh.jsonl")
        fresh.write_bytes(one_megabyte("fresh"))
        self.show("sync of 1 MB", "sync", self.logs, fresh)

    def every_view(self):
        """All rows and columns, through the shell's catalog, in 2 GB."""
        times = {}
        for name in [name for name, view in shipped_views().items() if view.is_public]:
            with duckdb.connect(self.warehouse.catalog, read_only=True, config={"memory_limit": "2GB"}) as shell:
                began = time.perf_counter()
                try:
                    shell.execute(f"select max(hash(*columns(*))) from {name}").fetchall()
                    times[name] = time.perf_counter() - began
                except duckdb.OutOfMemoryException:
                    print(f"{name} ran out of memory", flush=True)
        slowest = sorted(times, key=times.get, reverse=True)[:6]
        print(f"{len(times)} views finished. Slowest:", ", ".join(f"{name} {times[name]:.1f} s" for name in slowest))


def working(log, first, count, result="ok"):
    """The log with only `count` new tool calls in it."""
    log.records = []
    for number in range(first, first + count):
        if number % 50 == 0:
            log.say(f"Prompt {number}", uuid=f"prompt-{number}")
        log.call(f"t{number}", command=f"pytest -k case{number} | tail")["uuid"] = f"call-{number}"
        log.answer(f"t{number}", f"{number} {result}", uuid=f"result-{number}")
    return log


def big_log(site):
    log = Log()
    for first in range(0, 100_000, 1000):
        site.append(working(log, first, 1000, "a line of output\n" * 510))
    site.load()
    site.append(working(log, 100_001, 1))
    sync(site.warehouse, [site.logs])  # Imports, which count as reading too.
    site.append(working(log, 100_002, 1))
    before = psutil.Process().io_counters().read_chars
    sync(site.warehouse, [site.logs])
    print(f"after one more call, a sync read {psutil.Process().io_counters().read_chars - before:,} bytes in all")


def big_line(site):
    site.append(working(Log(), 1, 1, "a line of output\n" * 5_600_000))
    site.load()


def long_session(site):
    site.append(working(Log(), 0, 100_000))
    site.load()
    site.every_view()


def many_subagents(site):
    log = Log()
    log.say("Fan out")
    for number in range(1000):
        log.call(f"spawn{number}", "Agent", prompt="Work")
        agent = working(log.subagent(f"a{number}"), number * 10 + 1, 9)
        agent.respond(f"report{number}")
        site.append(agent)
        log.answer(f"spawn{number}", toolUseResult={"status": "completed", "agentId": f"a{number}"})
    site.append(log)
    site.load()
    site.every_view()
    site.show("subagents", "subagents")


def year(site):
    days = []
    for day in range(1, 366):
        days.append([site.append(chat(f"day{day}-{number}")) for number in range(30)])
        for path in days.pop(0) if len(days) > 30 else []:
            path.unlink()
        sync(site.warehouse, [site.logs])
        if day in (30, 365):
            site.show(f"idle sync on day {day}", "sync", site.logs, runs=7)


def small_syncs(site):
    """2,000 questions that each load a few calls, with every tenth about more than cost."""
    write_sample(site.logs.parent)
    os.environ |= site.environment
    sync(site.warehouse, [site.logs])
    for number in range(2000):
        site.append(working(Log(f"s{number // 100}"), number * 5, 5))
        catch_up(site.warehouse, print, print, lambda done, total: None)
        made_ready(site.warehouse, print, only_spending=number % 10 != 9)
    whole = site.warehouse.root.with_name("whole")
    sync(WarehouseFolder(whole), [site.logs])
    for label, root in (("one load", whole), ("2,000 loads", site.warehouse.root), ("a later question", None)):
        if root is None:
            time.sleep(31)
            catch_up(site.warehouse, print, print, lambda done, total: None)
            root = site.warehouse.root
        print(f"after {label}: {sum(map(Path.is_file, root.rglob('*')))} files, {size_of(root) / 1e6:.1f} MB")
        for view in ("daily_usage", "sessions"):
            site.show(f"  {view}", "report", view, "--warehouse", root, runs=5)


def main():
    cases = {case.__name__: case for case in (big_log, big_line, long_session, many_subagents, year, small_syncs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", metavar="CASE", help=f"{', '.join(cases)}, or a folder of logs")
    for name in parser.parse_args().cases:
        print(f"== {name}", flush=True)
        with tempfile.TemporaryDirectory(prefix="ccetl-growth-") as root:
            site = Site(Path(root))
            if name in cases:
                cases[name](site)
            else:
                site.logs = Path(name).resolve(strict=True)
                site.load()
                site.daily_work()
                site.every_view()


if __name__ == "__main__":
    main()
