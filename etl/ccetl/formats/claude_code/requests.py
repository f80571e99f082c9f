"""The system prompt and the tools that each request was sent with, which together are its shape.

A shape is logged once, however many requests use it. Only names, sizes and hashes are kept: `events` has the text.
"""

from ccetl.formats.claude_code.context import tool_item
from ccetl.formats.claude_code.line import Line
from ccetl.formats.fields import Record, as_json, as_record, as_records, as_text, blocks_of
from ccetl.formats.recent import remember
from ccetl.formats.rows import key_of

_PLACEHOLDER_TOOL = "DeferredToolPlaceholder"  # It switches deferred loading on, and the model never sees it.
_BILLING_HEADER = "x-anthropic-billing-header:"  # A block for the API itself, which differs from request to request.
_REMEMBERED_REQUESTS = 8


def add_shape(line: Line) -> None:
    shape, logged_hash = as_record(line.record.get("shape")), as_text(line.record.get("shapeHash"))
    texts = [as_text(block.get("text")) or "" for block in blocks_of(shape.get("system"))]
    prompt = "".join(text for text in texts if not text.startswith(_BILLING_HEADER))
    items = [_tool(tool) for tool in as_records(shape.get("tools")) if as_text(tool.get("name"))]
    items = [item for item in items if item["name"] != _PLACEHOLDER_TOOL]
    if prompt:
        facts = {"part": "content", "chars": len(prompt), "text_key": key_of(prompt), "is_deferred": False}
        items.append({"kind": "system_prompt", "name": "system prompt"} | facts)
    if logged_hash and items:
        shape_key = key_of(as_json(items).decode())
        remember(line.carry.shapes, logged_hash, shape_key)
        line.add_state("request_shape", shape_key=shape_key, items=items)


def follow_request(line: Line) -> None:
    """A response names its request by `requestRef`."""
    request_id, logged_hash = as_text(line.record.get("id")), as_text(line.record.get("shapeHash"))
    if request_id and logged_hash in line.carry.shapes:
        remember(line.carry.requests, request_id, line.carry.shapes[logged_hash], _REMEMBERED_REQUESTS)


def _tool(tool: Record) -> Record:
    definition = as_json({name: tool.get(name) for name in ("name", "description", "input_schema")}).decode()
    facts = {
        "part": "tool_definition",
        "text_key": key_of(definition),
        "is_deferred": tool.get("defer_loading") is True,
    }
    return tool_item(tool["name"], len(definition)) | facts
