"""The words that may leave the machine in a column that repeats a word from the logs, where any text could stand."""

import re
from functools import cache

from ccetl.model.query.library import resolve_steps

FROM_LOGS = {
    "stop_reason": "end_turn tool_use max_tokens stop_sequence pause_turn refusal compaction "
    "model_context_window_exceeded",
    **dict.fromkeys(("cause", "cache_miss_cause"), "tools_changed system_changed messages_changed model_changed"),
    "trigger": "auto manual",
    "operation": "commit push branch pull_request",
    "action": "committed amended cherry-picked reverted merged rebased created edited commented closed ready",
    "effort": "none minimal low medium high xhigh max",
    "status": "ok repaired malformed oversized finished unfinished completed failed killed stopped running "
    "accepted refused background error denied interrupted invalid",
}


def known_words(column: str) -> set[str]:
    return {*FROM_LOGS[column].split(), *_own_labels()}


@cache
def _own_labels() -> set[str]:
    """The words that the counting rules spell out, so that a new label needs no second list."""
    return {word for step in resolve_steps().values() for word in re.findall(r"'([a-z_]+)'", step.sql)}
