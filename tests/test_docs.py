"""The manual's `sh` and `sql` blocks run as they stand, on the sample logs."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

from ccetl.cli.app import make_app
from sample_logs import write_sample

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def commands_in(page):
    for language, code in re.findall(r"^```(sh|sql)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL):
        if language == "sql":
            yield ["ccetl", "sql", "--format", "csv", "--", code]
        else:
            yield from filter(None, (shlex.split(line, comments=True) for line in code.splitlines()))


def new_commands_in(page):
    earlier = [command for other in PAGES[: PAGES.index(page)] for command in commands_in(other)]
    return [command for command in commands_in(page) if command not in earlier]


def all_commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from all_commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


@pytest.fixture
def home(home, templates, monkeypatch):
    """Each page starts from its own copy of one warehouse."""
    logs, warehouse = templates / "manual/.claude", templates / "manual/warehouse"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(logs))
    if warehouse.exists():
        shutil.copytree(warehouse, home.warehouse.root)
    else:
        write_sample(logs, sessions=12)
        home.run("sync")
        shutil.copytree(home.warehouse.root, warehouse)
    return home


@pytest.mark.parametrize("page", [page for page in PAGES if any(new_commands_in(page))], ids=lambda page: page.name)
def test_a_pages_commands_and_queries_run(home, page):
    for program, *arguments in new_commands_in(page):
        assert program == "ccetl"
        assert home.run(*arguments).out, arguments


def test_links_lead_somewhere():
    pages = [*PAGES, ROOT / "CHANGELOG.md"]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_every_command_has_an_example_and_every_flag_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for name, command in all_commands(get_command(make_app())):
        assert f"Example: ccetl {name}" in command.help
        flags = [flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")]
        assert [word for word in (name, *flags) if word not in manual] == []
