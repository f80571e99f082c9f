"""`ccetl dashboard`."""

from typer import Typer

commands = Typer()
