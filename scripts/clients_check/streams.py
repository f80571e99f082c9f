"""One reply as each provider streams it. A reply is a text or a `ToolCall`."""

import json
from typing import NamedTuple


class Tokens(NamedTuple):
    input: int  # Apart from those read from the cache or written to it.
    cache_read: int
    cache_write: int
    output: int


class ToolCall(NamedTuple):
    name: str
    arguments: dict | str  # Some of Codex's tools take a text.
    namespace: str | None = None


def messages_events(name, model, reply, tokens):
    """The first event has only a placeholder for the output, as the real API's has."""
    if isinstance(reply, ToolCall):
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": reply.name, "input": {}}
        delta, stop_reason = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}, "tool_use"
    else:
        block, delta, stop_reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    prompt = {
        "input_tokens": tokens.input,
        "cache_read_input_tokens": tokens.cache_read,
        "cache_creation_input_tokens": tokens.cache_write,
    }
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": model, "content": []}
    return [
        {"type": "message_start", "message": message | {"stop_reason": None, "usage": prompt | {"output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": tokens.output}},
        {"type": "message_stop"},
    ]


def responses_events(name, model, reply, tokens):
    if not isinstance(reply, ToolCall):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
    else:
        item = {"call_id": f"call_{name}", "name": reply.name, "namespace": reply.namespace}
        if isinstance(reply.arguments, str):
            item |= {"type": "custom_tool_call", "input": reply.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(reply.arguments)}
    usage = {
        "input_tokens": tokens.input + tokens.cache_read + tokens.cache_write,
        "input_tokens_details": {"cached_tokens": tokens.cache_read, "cache_write_tokens": tokens.cache_write},
        "output_tokens": tokens.output,
        "total_tokens": sum(tokens),
    }
    response = {"id": f"resp_{name}", "model": model}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "output_index": 0, "item": item | {"id": f"item_{name}"}},
        {"type": "response.completed", "response": response | {"usage": usage}},
    ]
