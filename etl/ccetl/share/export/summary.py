"""What an export did. `export --json` prints these fields."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class ExportSummary:
    folder: Path | str  # A bucket's address is a string.
    with_text: bool
    rows: dict[str, int] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    written: int = 0
    unchanged: int = 0
    removed: int = 0
    masked_secrets: int = 0
