import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

MANUAL = Path(__file__).parents[2] / "docs/nightly.md"


@pytest.mark.skipif(os.name != "posix", reason="The hook is a shell command.")
def test_the_documented_hook_returns_before_the_sync_ends(machine):
    settings = json.loads(re.search(r"```json\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1])
    command = settings["hooks"]["SessionEnd"][0]["hooks"][0]["command"]
    # This ccetl cannot end until the pipe is read, which is after the hook has returned.
    os.mkfifo(pipe := machine.state / "pipe")
    (machine.programs / "ccetl").write_text(f'#!/bin/sh\necho "$@" > "{pipe}"\n')
    (machine.programs / "ccetl").chmod(0o755)
    (machine.programs / "nohup").symlink_to(shutil.which("nohup", path=os.defpath))
    subprocess.run(["/bin/sh", "-c", command], capture_output=True, check=True, timeout=30)
    assert subprocess.check_output(["cat", pipe], timeout=30) == b"sync\n"
