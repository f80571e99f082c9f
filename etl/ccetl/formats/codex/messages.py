"""What was said: by the model, by a person, by the client in a person's name, and by other agents."""

import re

from ccetl.formats.codex import agents, calls, turns
from ccetl.formats.codex.line import Line
from ccetl.formats.fields import Record, as_json, as_record, as_text, as_texts, blocks_of, text_of
from ccetl.formats.rows import TextBlock, UserLine, key_of

_TITLE_CHARS = 100
_KINDS_BY_OPENING = {
    "<user_shell_command>": "shell_command",
    "<turn_aborted>": "interrupt",
    "<subagent_notification>": "notification",
}
_OPENING = re.compile(r"\s*(<\w+>)")
_REQUEST_AFTER_CONTEXT = "## My request for Codex:"  # The editor extension puts its open files before this.


def add_message(line: Line) -> None:
    blocks = blocks_of(line.payload.get("content"))
    if line.payload.get("role") == "assistant":
        _add_blocks(line, blocks, calls.key_of_response(line))
        return
    text = text_of(blocks)
    opening = _OPENING.match(text)
    kind = _KINDS_BY_OPENING.get(opening[1] if opening else "", "meta")
    if line.payload.get("role") != "user" or kind != "meta":
        name = _interrupt_name(line) if kind == "interrupt" else line.name_in_turn(kind, text)
        _add_user_side(line, name, kind, blocks)
        if kind == "notification":
            agents.add_notification(line, name, text)
        return
    # Only an event shows that a person typed this. Until then it is the client's text, and gives way to that event.
    texts = [as_text(block.get("text")) or "" for block in blocks]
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
    reason = as_text(line.payload.get("reason")) or "interrupted"
    if reason == "interrupted":
        _add_user_side(line, _interrupt_name(line), "interrupt", [])


def add_compact_summary(line: Line, name: str) -> None:
    if text := as_text(line.payload.get("message")):
        _add_user_side(line, name, "compact_summary", blocks_of(text))


def add_user_line(line: Line, key: int, kind: str, *, is_blank: bool, name: str | None, title: str | None) -> None:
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
            command=None,
        )
    )


def _add_prompt(line: Line, text: str, images: int) -> None:
    # The oldest clients announce their own text too, and say so.
    if line.payload.get("kind") not in (None, "plain"):
        return
    name = _name_with_twin(line, "event", [text])
    turns.follow_prompt(line, name)
    kind = "agent_prompt" if line.identity.is_subagent else "prompt"
    _add_user_side(line, name, kind, [*blocks_of(text or None), *[{"type": "image"}] * images])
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


def _add_user_side(line: Line, name: str, kind: str, blocks: list[Record], *, is_stand_in: bool = False) -> None:
    _add_blocks(line, blocks, None)
    title = _title(kind, text_of(blocks)) if kind in ("prompt", "shell_command") else None
    add_user_line(line, key_of(name), kind, is_blank=is_stand_in or not blocks, name=name, title=title)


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
    words = text.rpartition(_REQUEST_AFTER_CONTEXT)[2].split(maxsplit=_TITLE_CHARS)
    return " ".join(words[:_TITLE_CHARS])[:_TITLE_CHARS] or None
