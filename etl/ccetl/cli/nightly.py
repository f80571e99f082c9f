"""`ccetl status` and `ccetl schedule`."""

from typer import Typer

commands = Typer()
