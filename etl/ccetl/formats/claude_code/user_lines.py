"""Messages on the user's side: `user` records, queued commands and local commands."""

from operator import attrgetter

from ccetl.formats.claude_code import agents, blocks, notes
from ccetl.formats.claude_code.line import Line
from ccetl.formats.claude_code.speakers import kind_of
from ccetl.formats.claude_code.titles import TITLED_KINDS, command_of, title_of
from ccetl.formats.fields import Record, as_record, as_text, as_whole, blocks_of, shape_of, text_of
from ccetl.formats.rows import UserLine, key_of

_FORK_BRIEF = "<fork-boilerplate>"
_LEAVING_COMMANDS = ("exit", "quit")  # A call after one of these follows a resume.
_STREAM_CUT = "Your response above was cut off"
_text_of_result = attrgetter("text")


def add_user_record(line: Line) -> None:
    message = line.record.get("message")
    if type(message) is dict:
        _add_message(line, line.record, message.get("content"))


def add_queued_command(line: Line, attachment: Record) -> None:
    _add_message(line, attachment, attachment.get("prompt"))


def add_local_command(line: Line) -> None:
    _add_message(line, {}, line.record.get("content"), instead_of_prompt="slash_command")


def _add_message(line: Line, flags: Record, content: object, instead_of_prompt: str | None = None) -> None:
    record, thread = line.record, line.thread
    parts = blocks_of(content)
    is_one_result = len(parts) == 1 and parts[0].get("type") == "tool_result"  # Nine lines in ten.
    others = [] if is_one_result else [block for block in parts if block.get("type") != "tool_result"]
    text = text_of(others) if others else ""
    # A fork subagent opens with a stand-in result for its own spawning call, which is no result at all.
    is_fork_brief = thread.is_subagent and text.startswith(_FORK_BRIEF)
    results = []
    for number, block in enumerate(parts):
        if block.get("type") != "tool_result":
            blocks.add_text(line, number, block, None)
        elif not is_fork_brief:
            results.append(blocks.add_tool_result(line, number, block))

    uuid = as_text(record.get("uuid"))
    moment_key = renamed_key = command = None
    if results:
        kind, message_key = "tool_result", results[0].tool_key
    else:
        has_media = any(block.get("type") != "text" for block in others)
        kind = kind_of(flags, text, has_media=has_media, is_subagent=thread.is_subagent)
        if instead_of_prompt and kind in ("prompt", "agent_prompt"):
            kind = instead_of_prompt
        original_id = as_text(flags.get("source_uuid")) or line.original_id()
        message_key = key_of(original_id)
        renamed_key = key_of(uuid) if uuid and uuid != original_id and "forkedFrom" in record else None
        if (ts := line.where[3]) is not None:
            contents = [row.content_key for row in line.rows.texts[len(line.rows.texts) - len(others) :]]
            moment_key = key_of(f"{ts} {contents}")
        agents.add_message(line, kind, text, as_record(flags.get("origin")), original_id)
        if kind == "meta" and text.startswith(_STREAM_CUT):
            notes.add_stream_cut(line)
        command = command_of(text) if kind == "slash_command" else None
        if command in _LEAVING_COMMANDS:
            notes.add_cache_event(line, "resume")
        elif text.startswith("<ide_"):
            notes.add_cache_event(line, "editor_context")
        thread.response_offset = -1
    thread.step_offset = line.byte_offset

    # A fork overwrites `promptId` on the lines that it copies, but not `turnPromptId`.
    prompt_id = as_text(record.get("turnPromptId") or record.get("promptId"))
    is_blank = not (text or any(map(_text_of_result, results)))
    branch = as_text(record.get("gitBranch"))
    line.rows.user_lines.append(
        UserLine(
            *line.where,
            message_key,
            moment_key,
            renamed_key,
            kind,
            uuid,
            prompt_id,
            branch,
            shape_of(content),
            is_blank,
            title_of(text) if kind in TITLED_KINDS else None,
            command,
            None if results else as_whole(as_record(record.get("turnPosition")).get("turnIndex")),
        )
    )
