"""Damages a warehouse of some logs at random, and counts what a rebuild loses: `make flips LOGS=DIR`."""

import argparse
import random
import shutil
import statistics
import tempfile
from pathlib import Path

from ccetl.archive.leftovers import LeftoverCopy
from ccetl.archive.recovery import assemble
from ccetl.jobs.sync import sync
from ccetl.store.folder import WarehouseFolder
from ccetl.store.metadata import Forgotten


def files_lost(warehouse, empty, part):
    """Of the files in that part, those that a rebuild's assembly cannot make whole."""
    generation = warehouse.generation()
    batch = next(batch for batch in generation.live_batches() if batch.name == part.stem)
    copy = LeftoverCopy(generation.root)
    in_it = {file.file_id for file in generation.cursors_of(batch)}
    copy.states = [file for file in generation.cursors().values() if file.file_id in in_it]
    assembly = assemble(copy, [], empty, warehouse.scratch)
    shutil.rmtree(assembly.folder)
    return len(copy.states) - len(assembly.whole)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("logs", type=Path)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--bits", type=int, default=1, help="How many neighbouring bits each run flips.")
    options, chance, losses = parser.parse_args(), random.Random(0), []
    with tempfile.TemporaryDirectory() as scratch:
        logs, warehouse = shutil.copytree(options.logs, Path(scratch, "logs")), WarehouseFolder(Path(scratch, "w"))
        files = sync(warehouse, [logs]).files
        shutil.rmtree(logs)
        empty, parts = warehouse.draft_generation(Forgotten()), sorted(warehouse.root.glob("gen-*/data/events/*"))[1:]
        for part in chance.choices(parts, [part.stat().st_size for part in parts], k=options.runs):
            damaged = bytearray(sound := part.read_bytes())
            first = chance.randrange(8 * len(sound) - options.bits)
            for bit in range(first, first + options.bits):
                damaged[bit // 8] ^= 1 << bit % 8
            part.write_bytes(damaged)
            losses.append(files_lost(warehouse, empty, part))
            part.write_bytes(sound)
    print(f"Of {files} files, the median loss is {statistics.median(losses)}, and the worst {max(losses)}.")


if __name__ == "__main__":
    main()
