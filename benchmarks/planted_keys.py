"""Plants invented secrets in a copy of some logs, and counts those that are found: `make planted-keys LOGS=DIR`."""

import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

from builders import Log, jsonl
from ccetl.archive.secrets.search import find_secrets
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.jobs.sync import sync
from ccetl.store.folder import WarehouseFolder
from keys import in_use, invent

WAYS = {
    "typed": lambda log, text: log.say(f"Try it with {text} please."),
    "read": lambda log, text: log.answer("t", f"PORT=80\n{text}\n"),
    "in nested JSON": lambda log, text: log.answer("t", json.dumps({"output": f"$ env\n{text}\n"})),
}


def plant(paths):
    chance, planted = random.Random(0), {}
    for seed, (way, write) in enumerate(WAYS.items()):
        for kind, parts in invent(seed).items():
            path, log = chance.choice(paths), Log()
            write(log, in_use(kind, *parts))
            lines = path.read_bytes().splitlines(keepends=True)
            lines.insert(chance.randrange(1, len(lines)), jsonl(log.records))
            path.write_bytes(b"".join(lines))
            planted[kind, way] = parts[1]
    return planted


def main(folder):
    with tempfile.TemporaryDirectory() as scratch:
        logs, warehouse = shutil.copytree(folder, Path(scratch, "logs")), WarehouseFolder(Path(scratch, "warehouse"))
        planted = plant([path for path in sorted(logs.rglob("*.jsonl")) if path.read_bytes().count(b'"sessionId"') > 5])
        sync(warehouse, [logs])
        stored = StoredBytes(warehouse.generation())
        found = find_secrets(stored, stored.cursors, key="")
    texts = {text for secret in found for text in secret.texts}
    missed = [place for place, secret in planted.items() if secret not in texts]
    others = [secret for secret in found if secret.texts.isdisjoint(planted.values())]
    print(f"Found {len(planted) - len(missed)} of {len(planted)}, of {len(invent())} kinds. Missed: {missed}")
    print(f"{len(others)} other alarms: {[(secret.kind, secret.hint) for secret in others]}")


if __name__ == "__main__":
    main(sys.argv[1])
