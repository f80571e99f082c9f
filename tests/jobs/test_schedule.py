import json
import sys

import pytest

from builders import Log, jsonl

PROGRAMS = {"systemd": "systemctl", "cron": "crontab", "launchd": "launchctl", "windows": "schtasks"}
HELD_IN = {"systemd": "timer", "cron": "crontab", "launchd": "agent", "windows": "task"}
every_scheduler = pytest.mark.parametrize("scheduler", PROGRAMS)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere there is one scheduler to choose.")


@pytest.fixture(autouse=True)
def log(home):
    log = Log()
    log.say("Hello")
    home.write(log)
    return log


def installed(home, code=0):
    return json.loads(home.run("schedule", "status", "--json", code=code).out)


def install_in_cron(home, machine, *arguments, code=0):
    machine.add("crontab")
    return home.run("schedule", "install", "--scheduler", "cron", *arguments, code=code)


def sources(home):
    return installed(home)["command"][6:]


def files_in(folder):
    return [path for path in sorted(folder.rglob("*")) if not path.is_dir()]


def test_the_job_exports_under_its_label(home, machine):
    install_in_cron(home, machine, "--export", "out", "--label", "Ada L")
    home.run(*installed(home)["command"][3:])
    assert home.column(f"select source from '{home.root}/out/sessions/*/*.parquet'") == ["Ada L"]


@every_scheduler
def test_installing_twice_leaves_one_job_and_removing_leaves_none(home, machine, scheduler):
    machine.add(PROGRAMS[scheduler])
    before = files_in(home.root)
    home.run("schedule", "install", "--scheduler", scheduler)
    home.run("schedule", "install", "--scheduler", scheduler, "--at", "4:05", "--export", "Ada's 100% $HOME & <é>")
    assert installed(home) == {
        "is_installed": True,
        "scheduler": scheduler,
        "at": "04:05",
        "command": [
            *(sys.executable, "-m", "ccetl", "sync", "--warehouse", f"{home.root}/warehouse"),
            *("--export", f"{home.root}/Ada's 100% $HOME & <é>", f"{home.root}/.claude"),
        ],
        "problems": [],
    }
    assert home.run("schedule", "remove").out == f"Removed the nightly job from {scheduler}.\n"
    assert not installed(home)["is_installed"]
    assert files_in(home.root) == before
    held = machine.state / HELD_IN[scheduler]
    assert held.read_text() == "" if scheduler == "cron" else not held.exists()
    assert home.run("schedule", "remove").out == "There is no nightly job to remove.\n"


@every_scheduler
def test_a_dry_run_prints_the_job_and_changes_nothing(home, machine, scheduler):
    machine.add(PROGRAMS[scheduler])
    before = sorted(home.root.rglob("*"))
    assert str(home.warehouse.root) in home.run("schedule", "install", "--scheduler", scheduler, "--dry-run").out
    assert sorted(home.root.rglob("*")) == before
    assert set(machine.calls()) <= {"systemctl --user show-environment"}


@every_scheduler
def test_a_job_that_was_switched_off_is_reported(home, machine, scheduler):
    machine.add(PROGRAMS[scheduler])
    home.run("schedule", "install", "--scheduler", scheduler)
    held = machine.state / HELD_IN[scheduler]
    if scheduler == "cron":
        held.write_text("# " + held.read_text())
    elif scheduler == "windows":
        (machine.state / "query").write_text("<Settings><Enabled>false</Enabled></Settings>")
    else:
        held.unlink()
    assert installed(home, code=1)["problems"] == [
        f"The nightly job is switched off in {scheduler}. Run `ccetl schedule install` again."
    ]


@pytest.mark.parametrize("scheduler", ["systemd", "launchd", "windows"])
def test_a_damaged_definition_is_reported_and_can_be_replaced(home, machine, scheduler):
    machine.add(PROGRAMS[scheduler])
    home.run("schedule", "install", "--scheduler", scheduler)
    for path in home.root.rglob("*ccetl?sync*"):
        path.write_text("<?xml cut short")
    assert "is not as ccetl wrote it" in home.run("schedule", "status", code=1).err
    home.run("schedule", "install", "--scheduler", scheduler)
    assert installed(home)["at"] == "03:00"


@pytest.mark.parametrize(
    ("scheduler", "step"), [("systemd", "*enable*"), ("cron", "-"), ("launchd", "bootstrap*"), ("windows", "/Create*")]
)
def test_a_refusal_by_the_scheduler_is_passed_on(home, machine, scheduler, step):
    machine.fail(PROGRAMS[scheduler], step, "Access denied")
    assert "failed: Access denied." in home.run("schedule", "install", "--scheduler", scheduler, code=1).err


def test_launchd_is_given_time_to_unload_but_not_for_ever(home, machine):
    machine.fail("launchctl", "bootstrap*", "Bootstrap failed: 5: Input/output error")
    assert "No job runs until" in home.run("schedule", "install", "--scheduler", "launchd", code=1).err
    assert sum("bootstrap" in call for call in machine.calls()) == 8


def test_a_job_whose_python_is_gone_is_reported(home, machine, python_at):
    python = python_at("venv")
    install_in_cron(home, machine)
    assert installed(home)["command"][0] == str(python)
    python.unlink()
    assert f"runs {python}, which is gone" in home.run("schedule", "status", code=1).err


def test_other_cron_jobs_keep_every_byte(home, machine):
    theirs = b'MAILTO=""\n\n# caf\xe9\r\n0 1 * * * ccetl sync \x0c# mine\n5 1 * * * date +\\%F'
    (machine.state / "crontab").write_bytes(theirs)
    for _ in range(2):
        install_in_cron(home, machine)
    assert (machine.state / "crontab").read_bytes().count(b"-m ccetl") == 1
    home.run("schedule", "remove")
    assert (machine.state / "crontab").read_bytes() == theirs + b"\n"


@pytest.mark.parametrize("complaint", ["crontab: Permission denied", "/var/spool/cron: No such file or directory", ""])
def test_a_crontab_that_cannot_be_read_is_never_written(home, machine, complaint):
    machine.fail("crontab", "-l", complaint)
    assert "left as it is" in home.run("schedule", "install", "--scheduler", "cron", code=1).err
    assert "left as it is" in home.run("schedule", "remove", code=1).err
    assert set(machine.calls()) == {"crontab -l"}


@on_linux
def test_cron_stands_in_for_systemd_and_the_job_is_never_in_both(home, machine):
    machine.add("systemctl", "crontab")
    assert "Installed in systemd" in home.run("schedule", "install").out
    machine.fail("systemctl", "*", "Failed to connect to bus")
    assert installed(home)["problems"] == []
    assert "Installed in cron" in home.run("schedule", "install").out
    assert files_in(home.root / ".config") == []
    machine.add("systemctl")
    assert "Installed in systemd" in home.run("schedule", "install").out
    assert (machine.state / "crontab").read_text() == ""


def test_with_no_scheduler_the_command_is_offered(home):
    assert "-m ccetl sync" in home.run("schedule", "install", code=1).err
    assert "Cannot reach" in home.run("schedule", "install", "--dry-run").err
    assert "not installed" in home.run("schedule", "status").out


def test_replacing_the_job_of_another_warehouse_is_said(home, machine):
    install_in_cron(home, machine)
    assert f"replaces the job for {home.warehouse.root}," in install_in_cron(home, machine, "--warehouse", "new").err


def test_a_place_in_the_variable_with_no_logs_is_left_out(home, machine, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "~/.claude,~/.config/claude")
    (home.root / ".config/claude/projects").mkdir(parents=True)
    (home.root / ".config/claude/projects/other.json").write_text('{"theme": "dark"}\n')
    assert "left out of the job" in install_in_cron(home, machine).err
    assert sources(home) == [f"{home.root}/.claude"]


def test_a_place_whose_logs_have_expired_stays_in(home, machine, log):
    home.sync()
    home.run("sync")
    home.write(log).unlink()
    assert install_in_cron(home, machine).err == ""
    assert sources(home) == [f"{home.root}/.claude"]


def test_before_the_first_log_the_job_waits_for_it(home, machine, log):
    home.write(log).unlink()
    assert "will fail until there is a log" in install_in_cron(home, machine).err
    assert sources(home) == [f"{home.root}/.claude"]


def test_named_sources_are_fixed_and_configured_ones_are_read_each_night(home, machine, log):
    for name in ("configured", "named", "warehouse"):
        (home.root / name).mkdir()
    for name in ("configured", "named"):
        (home.root / name / "a.jsonl").write_bytes(jsonl(log.records))
    (home.warehouse.root / "config.toml").write_text('sources = ["~/configured"]')
    install_in_cron(home, machine)
    assert sources(home) == []
    install_in_cron(home, machine, "named")
    assert sources(home) == [f"{home.root}/named"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["mistyped"], 1, "mistyped does not exist"),
        (["--warehouse", ".claude"], 1, "is no warehouse"),
        (["--label", "ada"], 2, "needs --export"),
        (["--export", "two\nlines"], 2, "not plain text"),
        (["--export", "caf\udce9"], 2, "not plain text"),
        (["--export", "long/" * 200], 1, "cron takes 998"),
        *((["--at", at], 2, f"--at cannot read '{at}'") for at in ("24:00", "3:60", "3:5", "13pm", "noon", "")),
    ],
)
def test_a_job_that_could_not_work_is_refused(home, machine, arguments, code, message):
    assert message in install_in_cron(home, machine, *arguments, code=code).err
    assert "crontab -" not in machine.calls()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("0:00", "00:00"), (" 23.59", "23:59"), ("3", "03:00"), ("12am", "00:00"), ("9:30 PM", "21:30")],
)
def test_times_as_people_type_them(home, machine, typed, meant):
    assert f"daily at {meant}" in install_in_cron(home, machine, "--at", typed).out
