"""Who is behind a message on the user's side."""

import re

from ccetl.formats.claude_code.teams import BANNER
from ccetl.formats.fields import Record, as_record

_CONTEXT_TAG = re.compile(r"\s*<(ide_\w+|system-reminder)>")
_WRAPPED_NOTIFICATION = re.compile(r"\s*(?:<system-reminder>|\[SYSTEM).*?<task-notification>\s*<task-id>", re.DOTALL)
_CONTINUATION = "This session is being continued from a previous conversation"
_AGENT_MESSAGES = ("<teammate-message", "<agent-message", "<cross-session-message")
_KINDS_BY_OPENING = {
    "interrupt": ("[Request interrupted by user",),
    "slash_command": ("<command-name>", "<command-message>"),
    "shell_command": ("<bash-input>",),
    "command_output": ("<local-command-stdout>", "<local-command-stderr>", "<bash-stdout>", "<bash-stderr>"),
    "meta": ("<local-command-caveat>",),
}


def kind_of(flags: Record, text: str, *, has_media: bool, is_subagent: bool) -> str:
    """The kind of a message that holds no tool result. `flags` is its record, or its queued command."""
    origin = as_record(flags.get("origin")).get("kind")
    is_synthetic = flags.get("isSynthetic") is True  # A capture's one flag for summaries and `isMeta`.
    if flags.get("isCompactSummary") is True or (is_synthetic and text.startswith(_CONTINUATION)):
        return "compact_summary"
    own_text = _after_context(text)
    if "task-notification" in (origin, flags.get("commandMode")):
        return "notification"
    if origin in ("peer", "coordinator"):
        return "agent_message"
    if origin != "human" and (own_text.startswith("<task-notification>") or _WRAPPED_NOTIFICATION.match(text)):
        return "notification"
    if own_text.removeprefix(BANNER).lstrip().startswith(_AGENT_MESSAGES):
        return "agent_message"
    if origin == "channel":  # A person wrote it in a chat program. The client marks it `isMeta` all the same.
        return "agent_prompt" if is_subagent else "prompt"
    if origin != "human" and own_text.startswith("<scheduled-task") and not is_subagent:
        return "timer"
    if flags.get("isMeta") is True or is_synthetic or not (own_text or has_media):
        return "meta"
    for kind, openings in _KINDS_BY_OPENING.items():
        if own_text.startswith(openings):
            return kind
    if flags.get("commandMode") == "bash":
        return "shell_command"
    return "agent_prompt" if is_subagent else "prompt"


def _after_context(text: str) -> str:
    """The text behind whatever the editor or the client put before it."""
    position = 0
    while tag := _CONTEXT_TAG.match(text, position):
        closer = f"</{tag[1]}>"
        end = text.find(closer, tag.end())
        if end < 0:
            break
        position = end + len(closer)
    return text[position:].lstrip()
