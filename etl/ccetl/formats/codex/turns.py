"""Follows the turns of a rollout and their settings, and tells a subagent's own lines from its parent's."""

from ccetl.formats.codex.line import Carry, Line, short_name
from ccetl.formats.codex.threads import UUID, is_older
from ccetl.formats.fields import Record, as_record, as_text, as_whole
from ccetl.formats.file_states import folder_in
from ccetl.formats.recent import remember

_MADE_UP_BY_MIGRATION = "rollout-"
_ASKING_ROLES = ("user", "developer")
_IMPORTED = "external-import-turn-"


def add_ancestor(carry: Carry, thread_id: str | None) -> None:
    if thread_id and thread_id not in carry.ancestors:
        carry.ancestors.append(thread_id)
        if carry.is_in_header:
            carry.turn = thread_id


def follow_turn(line: Line) -> None:
    carry, turn_id = line.carry, as_text(line.payload.get("turn_id"))
    if carry.is_reviewing and line.payload.get("root_turn_id") == carry.turn_id:
        return  # This turn is the reviewer's, whose own rollout has its calls.
    if turn_id and turn_id != carry.turn_id and not turn_id.startswith(_MADE_UP_BY_MIGRATION):
        if carry.turn_id:
            remember(carry.seen, short_name(carry.turn_id), None)
        # A counter is unique only in one line of descent.
        root = carry.ancestors[-1] if carry.ancestors else line.identity.thread_id or line.where[0]
        begin(carry, turn_id if UUID.fullmatch(turn_id) else f"{root}/{turn_id}")
        carry.turn_id, carry.is_turn_inherited = turn_id, is_older(turn_id, line.identity.thread_id)
        carry.turn_start = [line.where[1], line.where[3]]
    carry.has_seen_turn = True


def follow_prompt(line: Line, prompt_name: str) -> None:
    """Older clients give a turn no id, so it is known by the prompts and the usage that led up to it."""
    if line.carry.turn_id is None:
        begin(line.carry, short_name(f"{prompt_name} {line.carry.total}"))
    line.carry.is_turn_running, line.carry.turn_start = True, None


def follow_context(line: Line) -> None:
    carry, context = line.carry, line.payload
    follow_turn(line)
    mode = as_record(as_record(context.get("collaboration_mode")).get("settings"))
    carry.model = as_text(context.get("model")) or carry.model
    carry.effort = as_text(context.get("effort") or mode.get("reasoning_effort"))
    carry.cwd = folder_in(context.get("cwd")) or carry.cwd
    if policy := context.get("approval_policy"):
        is_automatic = context.get("approvals_reviewer") not in (None, "user")
        carry.approver = "rule" if policy == "never" else "classifier" if is_automatic else "person"
    if "service_tier" in context:
        carry.tier = as_text(context["service_tier"])
    if carry.last_call:
        carry.last_call["awaits_content"] = False


def follow_settings(line: Line) -> None:
    """They are logged as soon as they are picked, but a turn that is running keeps those that it began with."""
    carry, settings = line.carry, as_record(line.payload.get("thread_settings"))
    if settings:
        picked = {name: as_text(settings.get(name)) for name in ("model", "reasoning_effort", "service_tier")}
        carry.next_settings = picked
        if not carry.is_turn_running:
            _apply_settings(carry)


def is_imported(carry: Carry) -> bool:
    """Whether the turn is another client's, which Codex Desktop copied in. It counts in that client's own log."""
    return (carry.turn_id or "").startswith(_IMPORTED)


def is_parents(line: Line, record: Record) -> bool:
    """Whether a subagent's line is surely a copy. Its copies lack some records, so their places prove nothing."""
    carry = line.carry
    if carry.is_turn_inherited is not None:
        return carry.is_turn_inherited
    if not carry.has_seen_turn:
        # A copy of the last few turns starts at a prompt. Only the oldest clients log a thread's own before its turn.
        may_be_own_prompt = line.payload.get("type") == "user_message" or line.payload.get("role") in _ASKING_ROLES
        if line.identity.forked_from_id or not may_be_own_prompt:
            return True
    ordinal = as_whole(record.get("ordinal"))
    return ordinal is not None and carry.own_ordinal is not None and ordinal < carry.own_ordinal


def begin(carry: Carry, turn: str) -> None:
    carry.turn, carry.occurrences, carry.last_call = turn, {}, None
    carry.calls_ended = carry.web_searches = 0
    carry.is_call_open = carry.has_called_tool = carry.is_turn_running = carry.is_reviewing = False
    carry.early_compaction, carry.has_compacted = None, False
    _apply_settings(carry)


def _apply_settings(carry: Carry) -> None:
    """The event holds all the settings, so a tier that is left out is the standard one."""
    if settings := carry.next_settings:
        carry.model, carry.effort = settings["model"] or carry.model, settings["reasoning_effort"] or carry.effort
        carry.tier, carry.next_settings = settings["service_tier"], None
