"""Times `ccetl shipped` for 500 commits spread over a history of 50,000, beside git itself: `make bench-shipped`."""

import json
import random
import subprocess
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from measuring import CCETL, measure, median, scratch_environment

from builders import Log, jsonl

COMMITS, LOGGED_EVERY, FILES, LINES = 50_000, 100, 2_000, 100
START, SECONDS_APART = 1_750_000_000, 600


def history(clone, logs):
    """Yields the input of `git fast-import`. No logged hash is in git, and every other logged commit was squashed."""
    chance, texts = random.Random(1), {}
    for number in range(COMMITS):
        file, at, subject = chance.randrange(FILES), START + number * SECONDS_APART, f"Change number {number}"
        path, lines = f"src/part{file % 40}/file{file}.py", texts.setdefault(file, [""] * LINES)
        added, first = [f"value_{number}_{line} = {line}" for line in range(10)], chance.randrange(LINES - 10)
        lines[first : first + 10] = added
        if number % LOGGED_EVERY == 1:
            is_squashed = number // LOGGED_EVERY % 2
            logs.append(session(clone, path, added, "wip" if is_squashed else subject, at - is_squashed * 7200))
        text = "\n".join(lines) + "\n"
        yield f"commit refs/heads/main\ncommitter A <a@example.com> {at} +0000\ndata {len(subject)}\n{subject}\n"
        yield f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"


def session(clone, path, added, subject, at):
    log = Log(f"s{at}", cwd=str(clone), at=datetime.fromtimestamp(at - 5, UTC).isoformat())
    log.say("Go")
    log.call(f"edit{at}", "Edit", file_path=str(clone / path))
    patch = [{"lines": [f"+{line}" for line in added]}]
    log.answer(f"edit{at}", toolUseResult={"filePath": str(clone / path), "structuredPatch": patch})
    log.shell(f"git commit -m '{subject}'", f"[topic {at:012x}] {subject}")
    return log


def with_git(git, hashes):
    """Given the right hashes, git only has to list the history and count the lines. Returns those that were kept."""
    git("log", "--all", "--format=%H %at %s")
    kept = 0
    for sha in hashes:
        for line in git("show", "--numstat", "--format=", sha).splitlines():
            kept += git("blame", "-ls", "--root", "main", "--", line.split("\t")[2]).count(sha)
    return kept


def main():
    with tempfile.TemporaryDirectory(prefix="ccetl-shipped-") as root:
        clone, home, logs = Path(root, "clone"), Path(root, "home"), []
        environment = scratch_environment(home, CCETL_WAREHOUSE=f"{root}/warehouse", CCETL_NO_SYNC="1")

        def run(*command, given=None):
            return subprocess.run(
                command, env=environment, input=given, capture_output=True, text=True, check=True
            ).stdout

        run("git", "init", "--initial-branch=main", clone)
        run("git", "-C", clone, "fast-import", given="".join(history(clone, logs)))
        run("git", "-C", clone, "repack", "-adf")
        (home / "logs").mkdir()
        for log in logs:
            (home / "logs" / f"{log.session}.jsonl").write_bytes(jsonl(log.records))
        run(*CCETL, "sync", home / "logs")

        commits = json.loads(run(*CCETL, "shipped", "--format", "json"))["commits"]
        seconds, megabytes = median([measure([*CCETL, "shipped"], environment) for _ in range(3)])
        print(f"ccetl shipped: {seconds:.1f} s, {megabytes:.0f} MB, {dict(Counter(it['status'] for it in commits))}")
        print(f"  lines kept: {sum(commit['lines_kept'] or 0 for commit in commits):,}", flush=True)
        began, some = time.perf_counter(), commits[::10]
        kept = with_git(lambda *words: run("git", "-C", clone, *words), [commit["sha"] for commit in some])
        print(f"git log, show and blame, for {len(some)} of the commits: {time.perf_counter() - began:.1f} s")
        print(f"  lines kept: {kept:,}, where ccetl gives {sum(commit['lines_kept'] or 0 for commit in some):,}")


if __name__ == "__main__":
    main()
