"""Damages a warehouse of some logs at random, and counts the files that are lost: `make flips LOGS=DIR`."""

import argparse
import random
import shutil
import statistics
import tempfile
from pathlib import Path

from ccetl.archive.structure import structural_damage
from ccetl.jobs.rebuild import rebuild
from ccetl.jobs.sync import sync
from ccetl.jobs.writing import writing
from ccetl.store.folder import WarehouseFolder


def make_hole(warehouse, length, chance):
    """Every other hole is in a file picked by its size, as a disk would. The rest give the small files their turn."""
    files = [path for path in sorted(warehouse.root.rglob("*")) if path.is_file() and path.stat().st_size]
    (path,) = chance.choices(files, [path.stat().st_size for path in files] if chance.random() < 0.5 else None)
    data = bytearray(path.read_bytes())
    start = max(chance.randrange(-length + 1, len(data)), 0)
    hole = chance.choice([bytes(length), chance.randbytes(length)])[: len(data) - start]
    data[start : start + len(hole)] = hole
    path.write_bytes(data)


def held(warehouse):
    return {(file.path, file.size, file.checksum) for file in warehouse.generation().cursors().values()}


def mend(warehouse, *, always_rebuilds):
    """`rebuild` mends in place and then parses everything again, which changes nothing if every hash already agrees."""
    with writing(warehouse, lambda remark: None, recovers=False) as writer:
        writer.mend()
    if always_rebuilds or next(structural_damage(warehouse.last_generation()), None):
        rebuild(warehouse, lambda remark: None, accept_loss=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("logs", type=Path)
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--bytes", type=int, default=4096, help="The length of a hole.")
    parser.add_argument("--holes", type=int, default=1, help="How many holes each run makes.")
    parser.add_argument(
        "--rebuild", action="store_true", help="Rebuild in every run, and not only where damage is left."
    )
    options, chance, losses = parser.parse_args(), random.Random(0), []
    with tempfile.TemporaryDirectory() as scratch:
        logs, sound = shutil.copytree(options.logs, Path(scratch, "logs")), WarehouseFolder(Path(scratch, "sound"))
        sync(sound, [logs])
        shutil.rmtree(logs)
        for _ in range(options.runs):
            warehouse = WarehouseFolder(shutil.copytree(sound.root, Path(scratch, "damaged")))
            for _ in range(options.holes):
                make_hole(warehouse, options.bytes, chance)
            mend(warehouse, always_rebuilds=options.rebuild)
            losses.append(len(held(sound) - held(warehouse)))
            shutil.rmtree(warehouse.root)
        files = len(held(sound))
    print(f"{sum(map(bool, losses))} of {options.runs} runs lost something.")
    print(f"Of {files} files, the median loss is {statistics.median(losses)}, and the worst {max(losses)}.")


if __name__ == "__main__":
    main()
