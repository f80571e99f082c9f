"""The styles that all of ccetl's pages share."""

from pathlib import Path


def shared_styles() -> str:
    return Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
