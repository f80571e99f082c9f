"""`make fixture`: write the warehouse that stands for this format in `tests/archive/formats`, by commands alone.

Once a format is released, its fixture must never be written again.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile

import duckdb

from builders import as_capture, jsonl
from every_record import DIGESTS, digests
from histories import chat
from sample_logs import write_sample

TESTS = Path(__file__).parents[1] / "tests"
# A warehouse records where things are, so the place is an invented one that is the same for everybody.
ROOT = Path("/tmp/ccetl-fixture")
WAREHOUSE, CLAUDE = ROOT / "saved/warehouse", ROOT / "claude"
OWN_FILES = {
    "views/pears.sql": "select sum(cost_usd) as cost_usd from usage where session_id = 's1'\n",
    "prices.csv": "model,input,cache_write_5m,cache_write_1h,cache_read,output\nclaude-opus-5-5,0,0,0,0,100000\n",
    "config.toml": 'timezone = "Asia/Tokyo"\n',
}


def logs():
    log, secret = chat(), chat("forgotten")
    log.call("spawn", "Agent", prompt="Count the trees")
    agent = log.subagent("a1")
    agent.say("Count the trees")
    agent.respond("m-agent", "Three trees.")
    log.answer("spawn", "Three trees.", toolUseResult={"status": "completed", "agentId": "a1"})
    return {
        log.relative_path: b"not json\r\n" + jsonl(log.records) + b'{"type":"',
        agent.relative_path: jsonl(agent.records),
        agent.relative_path.replace(".jsonl", ".meta.json"): b'{"agentType":"Explore"}',
        secret.relative_path: jsonl(secret.records),
        "run.jsonl": jsonl(as_capture(chat("captured").records)),
    }


def ccetl(*arguments):
    homes = {name: str(ROOT) for name in ("HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")}
    command = [sys.executable, "-m", "ccetl", *map(str, arguments), "--warehouse", WAREHOUSE]
    subprocess.run(command, env=os.environ | homes, check=True, stdout=subprocess.DEVNULL)


def main():
    files = {CLAUDE / "projects" / name: data for name, data in logs().items()}
    for path, data in (files | {WAREHOUSE / name: text.encode() for name, text in OWN_FILES.items()}).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    ccetl("sync", CLAUDE, "--source", "fixture")
    ccetl("forget", "--session", "forgotten", "--yes")
    write_sample(CLAUDE, sessions=1)
    ccetl("sync", CLAUDE, "--source", "fixture")
    ccetl("export", ROOT / "saved/export")
    with duckdb.connect(WAREHOUSE / "ccetl.duckdb") as catalog:
        catalog.execute("create table notes as select 'Mine' as note")
    (metadata,) = WAREHOUSE.glob("gen-*/generation.json")
    name = str(json.loads(metadata.read_bytes())["format"])
    (DIGESTS / f"{name}.json").write_text(json.dumps(digests(), indent=2) + "\n")
    with ZipFile(TESTS / f"archive/formats/{name}.zip", "w", ZIP_LZMA) as fixture:
        for path in sorted(WAREHOUSE.parent.rglob("*")):
            fixture.write(path, path.relative_to(WAREHOUSE.parent))


if __name__ == "__main__":
    ROOT.mkdir()
    try:
        main()
    finally:
        shutil.rmtree(ROOT)
