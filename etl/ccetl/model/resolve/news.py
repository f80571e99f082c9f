"""What a sync tells of the bytes that it has loaded. The SQL counts them, so that it agrees with the tables."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class News:
    """The writer says where the new bytes start, and resolving fills in the rest."""

    own_prices: Path
    start_offsets: dict[int, int] = field(default_factory=dict)  # By file_id.
    responses: int = 0
    tool_calls: int = 0
    unpriced_models: set[str] = field(default_factory=set)
