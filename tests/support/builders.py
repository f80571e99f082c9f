"""Invented log records, in the shapes that the client writes."""

import copy
import json
from datetime import UTC, datetime, timedelta

MODEL = "claude-opus-5-5"  # Per million tokens: input $4, 5m write $5, 1h write $8, read $0.20, output $20.


def jsonl(records):
    text = "".join(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n" for record in records)
    return text.encode(errors="backslashreplace")


def text_block(text):
    return {"type": "text", "text": text}


def thinking_block(thinking):
    return {"type": "thinking", "thinking": thinking, "signature": "sig"}


def tool_block(tool_use_id, name="Bash", /, **arguments):
    return {"type": "tool_use", "id": tool_use_id, "name": name, "input": arguments or {"command": "pwd"}}


def token_counts(input=1, output=10, read=0, write=0, write_1h=0, **more):
    """`write` is the 5-minute part."""
    return {
        "input_tokens": input,
        "output_tokens": output,
        "cache_read_input_tokens": read,
        "cache_creation_input_tokens": write + write_1h,
        "cache_creation": {"ephemeral_5m_input_tokens": write, "ephemeral_1h_input_tokens": write_1h},
        **more,
    }


def notification(task_id, status="completed", result=None, tool_use_id=None):
    tags = {"task-id": task_id, "tool-use-id": tool_use_id, "status": status, "result": result}
    body = "".join(f"<{tag}>{value}</{tag}>\n" for tag, value in tags.items() if value is not None)
    return f"<task-notification>\n{body}</task-notification>"


class Log:
    """One thread's file. Its clock moves a second with each record, and its subagents share that clock.

    Keyword arguments in camelCase go into the record as they are, and None takes a field out.
    """

    def __init__(self, session="s1", *, cwd="/work/orchard", at="2026-06-01T10:00:00", version="2.1.200"):
        self.session, self.cwd, self.version, self.branch = session, cwd, version, "main"
        self.agent = self.meta = None
        self.records = []
        self._clock = [datetime.fromisoformat(at).replace(tzinfo=UTC)]

    @property
    def relative_path(self):
        name = f"{self.session}/subagents/agent-{self.agent}" if self.agent else self.session
        return f"{self.cwd.replace('/', '-')}/{name}.jsonl"

    def subagent(self, agent, **meta):
        """Any keyword arguments become its meta.json."""
        child = copy.copy(self)
        child.agent, child.meta, child.records = agent, meta or None, []
        return child

    def resumed_as(self, session):
        """A new session that starts with a copy of this one's records."""
        fork = copy.deepcopy(self)
        fork.session = session
        for record in fork.records:
            record["sessionId"] = session
        return fork

    def wait(self, **span):
        self._clock[0] += timedelta(**span)

    def add(self, record_type, /, **fields):
        self.wait(seconds=1)
        record = {
            "parentUuid": next((it.get("uuid") for it in reversed(self.records) if "shapeHash" not in it), None),
            "isSidechain": self.agent is not None,
            "agentId": self.agent,
            "type": record_type,
            "uuid": f"{self.session}-{self.agent or 'main'}-{len(self.records)}",
            "timestamp": self._clock[0].isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "cwd": self.cwd,
            "sessionId": self.session,
            "version": self.version,
            "gitBranch": self.branch,
        } | fields
        self.records.append({key: value for key, value in record.items() if value is not None or key == "parentUuid"})
        return self.records[-1]

    def say(self, content, **fields):
        return self.add("user", message={"role": "user", "content": content}, **fields)

    def respond(self, message_id, *blocks, model=MODEL, stop="end_turn", usage=None, diagnostics=None, **fields):
        """One line of a response. A block is a dict or a text. Token counts are given as for `token_counts`."""
        counts = {name: fields.pop(name) for name in ("input", "output", "read", "write", "write_1h") if name in fields}
        message = {
            "id": message_id,
            "role": "assistant",
            "model": model,
            "content": [text_block(block) if isinstance(block, str) else block for block in blocks or ["Done."]],
            "stop_reason": stop,
            "usage": token_counts(**counts) | (usage or {}),
        } | ({"diagnostics": diagnostics} if diagnostics else {})
        return self.add("assistant", **{"message": message, "requestId": f"req-{message_id}"} | fields)

    def call(self, tool_use_id, name="Bash", /, **arguments):
        """A response that only calls a tool."""
        return self.respond(f"msg-{tool_use_id}", tool_block(tool_use_id, name, **arguments), stop="tool_use")

    def answer(self, tool_use_id, content="ok", is_error=None, **fields):
        block = {"type": "tool_result", "tool_use_id": tool_use_id, "content": content}
        return self.say([block if is_error is None else block | {"is_error": is_error}], **fields)

    def shell(self, command, output="", is_error=None, **counts):
        """A Bash call with its result."""
        name = f"{self.session}-{self.agent or 'main'}-shell{len(self.records)}"
        self.respond(f"msg-{name}", tool_block(name, command=command), stop="tool_use", **counts)
        return self.answer(name, output, is_error)

    def request(self, request_id, shape_hash, shape=None):
        """What newer clients log before a response. These records are outside the chain of `parentUuid`s."""
        stamp = {"sessionId": self.session, "agentId": self.agent, "shapeHash": shape_hash}
        self.records += [{"type": "api-request-shape", "shape": shape} | stamp] if shape else []
        self.records.append({"type": "api-request", "id": request_id} | stamp)

    def attach(self, attachment_type, /, **attachment):
        return self.add("attachment", attachment={"type": attachment_type, **attachment})


def as_capture(records, parent_tool_use_id=None):
    """Conversation records as `claude -p --output-format stream-json` shows them, with placeholder output counts."""
    shown = []
    for record in copy.deepcopy(records):
        if "usage" in record["message"]:
            record["message"]["usage"]["output_tokens"], record["message"]["stop_reason"] = 1, None
        names = {"sessionId": "session_id", "requestId": "request_id", "toolUseResult": "tool_use_result"}
        kept = {key: record[key] for key in ("type", "message", "uuid", *names) if key in record}
        shown.append({names.get(key, key): value for key, value in kept.items()})
        shown[-1]["parent_tool_use_id"] = parent_tool_use_id
    return shown
