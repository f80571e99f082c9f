"""Runs the newest Claude Code and Codex against a scripted API, and compares ccetl with what that API served.

It needs Linux, npm, git and unshare. Only the install uses the network, and that runs none of the clients' code.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from api import ScriptedApi
from comparison import differences, novelties
from isolation import enter_isolation, run_isolated
from scenarios import SCENARIOS, Workplace

import ccetl


def install(folder):
    packages = [f"{scenario.package}@latest" for scenario in SCENARIOS]
    subprocess.run(
        ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder, *packages], check=True
    )


def check(installed, scratch, *, accepts):
    """Returns whether all is as expected."""
    is_right = True
    for scenario in SCENARIOS:
        with ScriptedApi() as api:
            place = Workplace(scratch / scenario.client, scenario.program_in(installed), api)
            print(f"{scenario.client}: {place.run('--version').strip()}", flush=True)
            scenario.play(place)
        warehouse = ccetl.Warehouse(place.home / "warehouse")
        warehouse.sync(place.home / scenario.logs, jobs=1)
        with warehouse.connect() as connection:
            faults = [*differences(connection, api, scenario), *novelties(connection, scenario.client, accepts=accepts)]
        print(
            "\n".join(f"  {fault}" for fault in faults or [f"All {len(api.ledger)} calls agree, and no record is new."])
        )
        is_right &= not faults
    return is_right


def main():
    parser = argparse.ArgumentParser(prog="make clients-check", description=__doc__)
    parser.add_argument("--installed", type=Path, metavar="DIR", help="use the clients that npm has put in this folder")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this new folder, and leave the logs there")
    parser.add_argument("--accept", action="store_true", help="add the new record types to known_records.txt")
    parser.add_argument("--isolated", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.isolated:
        enter_isolation()
        sys.exit(not check(options.installed, options.isolated, accepts=options.accept))
    with tempfile.TemporaryDirectory(prefix="ccetl-clients-") as temporary:
        installed, scratch = (Path(folder or temporary).resolve() for folder in (options.installed, options.keep))
        if not options.installed:
            install(installed)
        flags = ["--installed", installed, "--isolated", scratch, *["--accept"] * options.accept]
        sys.exit(run_isolated([sys.executable, Path(__file__).parent, *flags], home=Path(temporary)))


if __name__ == "__main__":
    main()
