"""The manual is run on the sample logs.

Its `sh` and `sql` blocks must work as they stand. A command in a `console` block must also print what the page shows
below it, where `...` stands for anything. A `console` block that shows no output is not run.
"""

import os
import re
import shlex
import shutil
from functools import cache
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


def transcripts_in(page):
    """Each command of ccetl in the blocks that show some output, with the lines that are shown for it."""
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL):
        steps = [step.splitlines() for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]]
        if any(shown for _, *shown in steps):
            yield from (
                (shlex.split(line, comments=True)[1:], shown) for line, *shown in steps if line.startswith("ccetl")
            )


def fits(shown, printed):
    """Spacing does not count, since it depends on the terminal's width."""
    pattern = ".*".join(map(re.escape, re.split(r" ?\.\.\. ?", " ".join(" ".join(shown).split()))))
    return re.fullmatch(re.sub(r"(\\-){3,}", "-+", pattern), " ".join(printed.split())) is not None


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
        write_sample(logs)
        home.run("sync")
        shutil.copytree(home.warehouse.root, warehouse)
    return home


@pytest.mark.parametrize("page", [page for page in PAGES if any(new_commands_in(page))], ids=lambda page: page.name)
def test_a_pages_commands_and_queries_run(home, page):
    for program, *arguments in new_commands_in(page):
        assert program == "ccetl"
        assert home.run(*arguments).out, arguments


@pytest.mark.parametrize("page", [page for page in PAGES if any(transcripts_in(page))], ids=lambda page: page.name)
def test_a_command_prints_what_its_page_shows(home, page):
    wrong = []
    for arguments, shown in transcripts_in(page):
        printed = home.run(*arguments, code=None).out
        for place, name in ((home.warehouse.root, ".local/share/ccetl"), (os.environ["CLAUDE_CONFIG_DIR"], ".claude")):
            printed = printed.replace(str(place), f"/home/ada/{name}")
        if shown and not fits(shown, printed):
            wrong.append(f"$ ccetl {shlex.join(arguments)}\n{printed}")
    assert not wrong, "\n".join(["The page differs from what is printed:", *wrong])


def test_a_wrong_figure_on_a_page_is_noticed():
    assert fits(["cost  calls", "----", "$1.50 ..."], "cost calls\n------\n$1.50     7\n")
    assert not fits(["cost  calls", "...", "$1.60  7"], "cost calls\n------\n$1.50     7\n")


@cache
def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_in(target))


def test_links_lead_to_a_file_and_a_heading_that_exist():
    pages = [*PAGES, ROOT / "CHANGELOG.md"]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http)([^)]+)", page.read_text("utf-8"))]
    assert links
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def test_every_command_has_an_example_and_every_flag_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for name, command in all_commands(get_command(make_app())):
        assert f"Example: ccetl {name}" in command.help
        flags = [flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")]
        assert [word for word in (name, *flags) if word not in manual] == []
