"""What a sync says about prices."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ccetl.base.wording import first_few
from ccetl.model.pricing.sheet import RATES, read_sheet
from ccetl.model.pricing.table import price_table

# The models that only a subscription can use. The view `load_health` has the same pattern.
UNPUBLISHED = re.compile(r"codex-auto-review|-spark\b")


def about_unpriced(models: Sequence[str], own_sheet: Path) -> Iterator[str]:
    if missing := [model for model in models if not UNPUBLISHED.search(model)]:
        yield f"No price for {', '.join(missing)}, so its cost is null. Add rows to {own_sheet}."
    if unpublished := [model for model in models if UNPUBLISHED.search(model)]:
        yield f"OpenAI has no published price for {', '.join(unpublished)}, so its cost is null."


def about_overrides(own_sheet: Path) -> Iterator[str]:
    """A row that once filled a gap stays in force after an upgrade has brought the real price."""
    listed, differing = price_table().rates, {}
    for own in read_sheet(own_sheet).prices:
        beneath = [
            rate
            for rate in listed
            if (rate.canonical_model, rate.is_fast) == (own.model, own.is_fast)
            and rate.since < own.before
            and own.since < rate.before
            and rate.over_tokens <= own.over_tokens < rate.up_to_tokens
        ]
        latest = max(beneath, key=lambda rate: rate.since, default=None)
        if name := next((name for name in RATES if latest and getattr(latest, name) != own.amounts[name]), None):
            differing[own.model] = f"{own.model} ({name} {own.amounts[name]:g}, listed at {getattr(latest, name):g})"
    if differing:
        yield f"{own_sheet} overrides the list price of {first_few(list(differing.values()), 3)}."
