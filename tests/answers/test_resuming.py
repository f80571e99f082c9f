"""The commands at the head of `ccetl show`."""

import shlex
import shutil
import subprocess
import sys

import pytest

from builders import Log
from ccetl.base.host.shell import _quoted

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It runs a POSIX shell.")


def commands(home, session):
    head = home.run("show", session).out.partition("\n\n")[0].splitlines()
    return {line[:9].strip(): line[9:] for line in head if line.startswith(("Resume", "Restore"))}


def test_a_session_is_resumed_where_its_client_looks(home):
    project = home.root / "it's $(touch owned) `here`"
    project.mkdir()
    log, at_work = Log("s1", cwd=str(project)), Log("s2")
    log.say("Hello")
    at_work.say("Good morning")
    second_account = home.root / "work/.claude"
    (second_account / "projects").mkdir(parents=True)
    shutil.move(home.write(at_work).parent, second_account / "projects")
    path = home.write(log)
    home.run("sync", home.projects, second_account)

    ((label, resume),) = commands(home, "s1").items()
    script = f'claude() {{ pwd; echo "$@"; }}; {resume}'
    done = subprocess.run(["sh", "-c", script], capture_output=True, text=True)
    assert (label, done.stdout) == ("Resume", f"{project}\n--resume s1\n")
    assert commands(home, "s2") == {
        "Resume": f"cd /work/orchard && CLAUDE_CONFIG_DIR={second_account} claude --resume s2"
    }

    content = path.read_bytes()
    path.unlink()
    home.run(*shlex.split(commands(home, "s1")["Restore"])[1:])
    assert (path.read_bytes(), commands(home, "s1")) == (content, {"Resume": resume})


def test_powershell_gets_every_kind_of_quote_doubled():
    assert _quoted("it's ‘$x’") == "'it''s ‘‘$x’’'"
