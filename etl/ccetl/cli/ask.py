"""`ccetl views`, `report`, `search`, `show`, `subagents` and `shell`."""

from typer import Typer

commands = Typer()
