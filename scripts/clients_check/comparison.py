"""Compares a warehouse with the API's ledger, and with the kinds of record that earlier runs saw."""

from collections import Counter
from pathlib import Path

from streams import Tokens

KNOWN = Path(__file__).with_name("known_records.txt")
_CALLS = "select model, input_tokens, cache_read_tokens, cache_write_tokens, output_tokens from usage"
_RECORDS = "select distinct concat_ws(' ', client, type, subtype) from events"


def differences(connection, api, scenario):
    counted = Counter((model, Tokens(*tokens)) for model, *tokens in connection.sql(_CALLS).fetchall())
    served = Counter((call.model, call.tokens) for call in api.ledger)
    scripted = Counter((call.model, call.tokens) for call in api.ledger if call.is_scripted)
    yield from (f"Served and not counted: {model}, {tokens}" for model, tokens in scripted - counted)
    yield from (f"Counted and not served: {model}, {tokens}" for model, tokens in counted - served)
    yield from (f"The client stopped before the end of '{prompt}'." for prompt, left in api.replies.items() if left)
    for query, expected in scenario.expected.items():
        if (found := connection.sql(query).fetchall()[0][0]) != expected:
            yield f"{found} and not {expected}: {query}"
    findings = connection.sql("select finding, count from load_health where needs_attention").fetchall()
    yield from (f"load_health: {finding} ({count})" for finding, count in findings)


def novelties(connection, client, *, accepts):
    """A kind that is missing is only printed, since the client writes some of them now and then."""
    known = set(KNOWN.read_text("utf-8").splitlines())
    seen = {kind for (kind,) in connection.sql(_RECORDS).fetchall()}
    for kind in sorted(kind for kind in known - seen if kind.startswith(f"{client} ")):
        print(f"  Not written this time: {kind}")
    if accepts:
        KNOWN.write_text("".join(f"{kind}\n" for kind in sorted(known | seen)), "utf-8")
        return []
    return [
        f"A new kind of record: {kind}. Decide what it needs, and then run with --accept."
        for kind in sorted(seen - known)
    ]
