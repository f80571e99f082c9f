"""Checks the user's price sheet against the models that were called."""

from difflib import get_close_matches

from ccetl.model.pricing.sheet import read_sheet
from ccetl.model.query.database import Database


def unused_prices(database: Database) -> list[str]:
    """A warning for each model in the sheet that no call used. A misspelt row would leave the list price in force."""
    path = database.warehouse.prices
    named = {price.model for price in read_sheet(path).prices} if path.exists() else set()
    if not named:
        return []
    # The cache, and not `usage`, so that no filter hides a model.
    calls = "exported.models" if database.exports else "resolved.calls"
    rows = database.execute(f"select distinct canonical_model from {calls}").fetchall()
    used = {model for (model,) in rows if model}
    warnings = []
    for model in sorted(named - used) if used else ():
        near = get_close_matches(model, used - named, n=1, cutoff=0.8)
        if database.exports and not near:
            continue  # Only the period's files are read, and the row may be for the reader's own calls.
        advice = f"Did you mean {near[0]}?" if near else "`ccetl report cost_by_model` lists the models."
        warnings.append(f"{path}: no call used the model '{model}', so its prices change nothing. {advice}")
    return warnings
