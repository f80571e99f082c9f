"""`ccetl skill`."""

from typing import Annotated

from typer import Option

from ccetl.cli.options import WarehouseOption
from ccetl.cli.output.terminal import say
from ccetl.store.folder import WarehouseFolder


def skill(
    should_install: Annotated[bool, Option("--install", help="Write it among your own Claude Code skills.")] = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Print a SKILL.md that teaches Claude Code to ask ccetl.

    Example: ccetl skill --install
    """
    from ccetl.answers.skill.text import install, skill_text

    text = skill_text(WarehouseFolder.at(warehouse).root)
    say(f"Wrote {install(text)}. Install it again after you upgrade ccetl." if should_install else text.rstrip())
