"""What a `usage` object says was billed."""

from collections.abc import Iterator

from ccetl.formats.fields import Record, as_count, as_number, as_record, as_records, as_text

_BILLED_APART = {"advisor_message": "advisor", "compaction": "compaction"}
_BILLED_REFUSALS = ("bio", "frontier_llm", "reasoning_extraction")


def counts_of(usage: Record) -> tuple[int, int, int, int, int, int, bool]:
    """Input, output, cache read, 5-minute and 1-hour writes, searches, and whether a count was impossible."""
    split = as_record(usage.get("cache_creation"))
    logged = (
        usage.get("input_tokens") or 0,
        usage.get("output_tokens") or 0,
        usage.get("cache_read_input_tokens") or 0,
        usage.get("cache_creation_input_tokens") or 0,
        split.get("ephemeral_5m_input_tokens") or 0,
        split.get("ephemeral_1h_input_tokens") or 0,
        as_record(usage.get("server_tool_use")).get("web_search_requests") or 0,
    )
    input_tokens, output, read, write, write_5m, write_1h, searches = counts = tuple(map(as_count, logged))
    has_impossible = counts != logged and None in map(as_number, logged)
    # The total can be 0 beside a split, and a split can fall short of the total: the rest is 5-minute.
    return input_tokens, output, read, max(write_5m, write - write_1h), write_1h, searches, has_impossible


def iterations_billed_apart(usage: Record) -> Iterator[tuple[int, str, Record]]:
    """Each step that the top-level counts leave out, with its number and its type of call."""
    steps = as_records(usage.get("iterations"))
    for index, step in enumerate(steps, 1):
        if call_type := _BILLED_APART.get(as_text(step.get("type")) or ""):
            yield index, call_type, step
        elif index < len(steps) and steps[index].get("type") == "fallback_message":
            yield index, "declined", step


def repeated_tokens(usage: Record) -> tuple[int, int]:
    """Around an advisor the model passes over its prompt again, and the top-level counts add the passes up.

    Returns what they hold beyond the largest pass's prompt, and beyond the first pass's read from the cache.
    """
    apart = {index for index, _, _ in iterations_billed_apart(usage)}
    passes = [
        counts_of(step) for index, step in enumerate(as_records(usage.get("iterations")), 1) if index not in apart
    ]
    total, *prompts = (counts[0] + sum(counts[2:5]) for counts in (counts_of(usage), *passes))
    if len(passes) < 2 or not 0 < max(prompts) < total:
        return 0, 0
    return total - max(prompts), max(counts_of(usage)[2] - passes[0][2], 0)


def is_refusal_billed(output_tokens: int, reason: object) -> bool:
    """A refusal has a usage whether it is billed or not, and no field says which."""
    return output_tokens > 0 or as_record(reason).get("category") in _BILLED_REFUSALS
