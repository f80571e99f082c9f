"""What was said: by the model, by a person, by the client in a person's name, and by other agents."""

import re
from dataclasses import replace

from ccetl.formats.codex import agents, calls, turns
from ccetl.formats.codex.line import Line
from ccetl.formats.fields import Record, as_json, as_record, as_text, as_texts, blocks_of, text_of
from ccetl.formats.rows import TextBlock, UserLine, key_of

_TITLE_CHARS = 100
_TITLED_KINDS = ("prompt", "slash_command", "shell_command", "timer")
_KINDS_BY_OPENING = {
    "<user_shell_command>": "shell_command",
    "<turn_aborted>": "interrupt",
    "<subagent_notification>": "notification",
}
_OPENING = re.compile(r"\s*(<\w+>)")
_SKILL = re.compile(r"\s*<skill>\s*<name>([^<]+)</name>")
_REQUEST_HEADING = re.compile(r"## My request(?: for Codex)?:")  # An editor or app puts its open files before this.
_TIMER_INSTRUCTIONS = re.compile(r"<instructions>(.*)</instructions>", re.DOTALL)
_MOST_PROMPTS = 64


def add_message(line: Line) -> None:
    blocks = blocks_of(line.payload.get("content"))
    if line.payload.get("role") == "assistant":
        # After a review, the client writes the reviewer's findings as a message of the model's.
        findings = line.name_in_turn("review", "") if line.carry.is_reviewing else None
        _add_blocks(line, blocks, calls.add_synthetic_line(line, findings) if findings else calls.key_of_response(line))
        return
    text = text_of(blocks)
    opening = _OPENING.match(text)
    kind = _KINDS_BY_OPENING.get(opening[1] if opening else "", "meta")
    skill = _SKILL.match(text) if line.payload.get("role") == "user" else None
    if line.payload.get("role") != "user" or kind != "meta" or skill:
        name = _interrupt_name(line) if kind == "interrupt" else line.name_in_turn(kind, text)
        _add_user_side(line, name, kind, blocks, command=skill[1].strip() if skill else None)
        if kind == "notification":
            agents.add_notification(line, name, text)
        return
    # Only an event shows that a person typed this. Until then it is the client's text, and gives way to that event.
    texts = [as_text(block.get("text")) or "" for block in blocks]
    marks = as_record(line.payload.get("internal_chat_message_metadata_passthrough")).get("content_item_kinds")
    line.carry.is_timer = "user.heartbeat" in as_texts(marks) if marks else None
    name = _name_with_twin(line, "item", [*texts, "".join(texts), text])
    _add_user_side(line, name, "meta", blocks, is_stand_in=True)


def add_user_message(line: Line) -> None:
    images = [*as_texts(line.payload.get("images")), *as_texts(line.payload.get("local_images"))]
    _add_prompt(line, as_text(line.payload.get("message")) or "", len(images))


def add_user_item(line: Line, item: Record) -> None:
    blocks = blocks_of(item.get("content"))
    images = sum(block.get("type") in ("image", "local_image") for block in blocks)
    _add_prompt(line, "".join(as_text(block.get("text")) or "" for block in blocks), images)


def add_reasoning(line: Line) -> None:
    """The thinking itself is encrypted. Its summary is there if it was asked for."""
    item = line.payload
    text = text_of(item.get("content")) or text_of(item.get("summary"))
    sealed = as_text(item.get("encrypted_content")) or ""
    content_key, call_key = key_of(f"thinking {text} {sealed[:200]}"), calls.key_of_response(line)
    line.rows.texts.append(TextBlock(*line.where, 0, call_key, content_key, "thinking", text, len(sealed or text)))


def add_captured_text(line: Line, call_key: int, block_type: str, text: str) -> None:
    content_key = key_of(f"{block_type} {text}")
    line.rows.texts.append(TextBlock(*line.where, 0, call_key, content_key, block_type, text, len(text.encode())))


def add_agent_message(line: Line) -> None:
    text = text_of(line.payload.get("content"))
    name = line.name_in_turn("agent_message", text)
    kind = agents.add_mail(line, name, text)
    _add_user_side(line, name, kind, blocks_of(text))


def add_interrupt(line: Line) -> None:
    calls.add_early_compaction(line)
    line.carry.is_reviewing = False
    reason = as_text(line.payload.get("reason")) or "interrupted"
    if reason == "interrupted":
        _add_user_side(line, _interrupt_name(line), "interrupt", [])


def add_review(line: Line, request: Record) -> None:
    """The person asked for a review. Until the turn ends, this rollout repeats what the reviewing subagent does."""
    turns.follow_turn(line)
    text = f"/review {as_text(request.get('user_facing_hint')) or ''}".strip()
    name = line.name_in_turn("command", text)
    turns.follow_prompt(line, name)
    _add_user_side(line, name, "slash_command", blocks_of(text), command="review")
    line.carry.is_reviewing = True


def add_compact_command(line: Line) -> None:
    """`/compact` is not logged. It shows as a turn that compacted and did nothing else, so it is put at that start."""
    carry = line.carry
    if carry.turn_start and carry.calls_ended <= 1 and carry.has_compacted and not line.identity.is_subagent:
        (file_id, _, thread_key, _), (byte_offset, ts) = line.where, carry.turn_start
        start = replace(line, where=(file_id, byte_offset, thread_key, ts))
        _add_user_side(start, f"{carry.turn}/compact", "slash_command", blocks_of("/compact"), command="compact")
        carry.turn_start = None
    calls.add_early_compaction(line)


def add_compact_summary(line: Line, name: str) -> None:
    if text := as_text(line.payload.get("message")):
        _add_user_side(line, name, "compact_summary", blocks_of(text))


def add_user_line(
    line: Line, key: int, kind: str, *, is_blank: bool, name: str | None, title: str | None, command: str | None = None
) -> None:
    carry = line.carry
    carry.step_offset = line.where[1]
    line.rows.user_lines.append(
        UserLine(
            *line.where,
            message_key=key,
            moment_key=None,
            renamed_key=None,
            kind=kind,
            uuid=name,
            prompt_id=carry.turn if carry.turn_id else None,
            git_branch=carry.branch,
            content_shape="list",
            is_blank=is_blank,
            title=title,
            command=command,
            ordinal=line.ordinal if kind in _TITLED_KINDS else None,
        )
    )


def _add_prompt(line: Line, text: str, images: int) -> None:
    # The oldest clients announce their own text too, and say so.
    if line.payload.get("kind") not in (None, "plain") or line.carry.is_reviewing:
        return
    name = _name_with_twin(line, "event", [text])
    turns.follow_prompt(line, name)
    carry = line.carry
    is_timer = text.lstrip().startswith("<heartbeat>") if carry.is_timer is None else carry.is_timer
    kind = "agent_prompt" if line.identity.is_subagent else "timer" if is_timer else "prompt"
    carry.is_timer, carry.prompt_ordinals = None, [*carry.prompt_ordinals[-_MOST_PROMPTS:], line.ordinal]
    _add_user_side(line, name, kind, [*blocks_of(text or None), *[{"type": "image"}] * images])
    calls.add_early_compaction(line)
    agents.add_brief(line, name, text)


def _name_with_twin(line: Line, record: str, texts: list[str]) -> str:
    """What a person types is written as an item and as an event, in either order. Both get one name."""
    carry, keys = line.carry, [key_of(text) for text in texts[-8:]]
    twin = as_record(carry.twin)
    if twin and twin["record"] != record and not set(keys).isdisjoint(twin["keys"]):
        carry.twin = None
        return str(twin["name"])
    name = line.name_in_turn("user", texts[-1])
    carry.twin = {"record": record, "keys": keys, "name": name}
    return name


def _interrupt_name(line: Line) -> str:
    return f"{line.carry.turn}/interrupt"


def _add_user_side(
    line: Line, name: str, kind: str, blocks: list[Record], *, is_stand_in: bool = False, command: str | None = None
) -> None:
    _add_blocks(line, blocks, None)
    title = _title(kind, text_of(blocks)) if kind in _TITLED_KINDS else None
    add_user_line(line, key_of(name), kind, is_blank=is_stand_in or not blocks, name=name, title=title, command=command)


def _add_blocks(line: Line, blocks: list[Record], call_key: int | None) -> None:
    for number, block in enumerate(blocks):
        text = block.get("text") if type(block.get("text")) is str else None
        block_type = "text" if text is not None else (as_text(block.get("type")) or "").removeprefix("input_") or None
        content_key = key_of(f"{block_type} {as_json(block).decode() if text is None else text}")
        size = len(text.encode()) if text and call_key is not None else 0
        line.rows.texts.append(TextBlock(*line.where, number, call_key, content_key, block_type, text, size))


def _title(kind: str, text: str) -> str | None:
    if kind == "shell_command":
        text = text.partition("<command>")[2].partition("</command>")[0]
    elif kind == "timer" and (instructions := _TIMER_INSTRUCTIONS.search(text)):
        text = instructions[1]
    words = _REQUEST_HEADING.split(text)[-1].split(maxsplit=_TITLE_CHARS)
    return " ".join(words[:_TITLE_CHARS])[:_TITLE_CHARS] or None
