"""The commands that look after the archive."""

from typer import Typer

commands = Typer()
