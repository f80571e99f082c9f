"""Builds small Codex rollouts, in the shapes that the client writes."""

import json
from datetime import UTC, datetime, timedelta
from itertools import count

from builders import jsonl

_ticks = count(1)


def new_id():
    """A version 7 UUID, later than all before it."""
    digits = f"{0x019E00000000 + next(_ticks):012x}"
    return f"{digits[:8]}-{digits[8:]}-7000-8000-000000000000"


def usage(input, cached=0, output=10, written=0):
    return {
        "input_tokens": input,
        "cached_input_tokens": cached,
        "cache_write_input_tokens": written,
        "output_tokens": output,
        "reasoning_output_tokens": output // 2,
        "total_tokens": input + output,
    }


class Rollout:
    def __init__(self, id=None, cwd="/work/orchard", day="2026-06-01", **meta):
        self.id, self.cwd, self.day = id or new_id(), cwd, day
        self.records, self.turn_id, self.info = [], None, None
        self.add("session_meta", id=self.id, cwd=cwd, **{"cli_version": "0.150.0", "source": "cli"} | meta)

    @property
    def relative_path(self):
        return f"sessions/{self.day.replace('-', '/')}/rollout-{self.day}T10-00-00-{self.id}.jsonl"

    def write(self, folder):
        path = folder / self.relative_path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(jsonl(self.records))
        return path

    def add(self, record_type, /, **payload):
        moment = datetime.fromisoformat(self.day).replace(tzinfo=UTC) + timedelta(milliseconds=next(_ticks))
        line = {"timestamp": moment.isoformat(), "ordinal": len(self.records), "type": record_type, "payload": payload}
        self.records.append(line)

    def event(self, subtype, /, **payload):
        self.add("event_msg", type=subtype, **payload)

    def item(self, subtype, /, **payload):
        self.add("response_item", type=subtype, **payload)

    def inject(self, text, role="user"):
        self.item("message", role=role, content=[{"type": "input_text", "text": text}])

    def begin(self, turn_id="", model="gpt-5.4"):
        """A turn. With None for its id, it is one of a client that gave turns none."""
        self.turn_id = new_id() if turn_id == "" else turn_id
        if self.turn_id:
            self.event("task_started", turn_id=self.turn_id)
        self.add("turn_context", turn_id=self.turn_id, cwd=self.cwd, model=model, effort="high")

    def ask(self, text, turn_id="", model="gpt-5.4"):
        self.begin(turn_id, model)
        self.inject(text)
        self.event("user_message", message=text)
        self.event("token_count", info=self.info)

    def say(self, text):
        self.event("agent_message", message=text)
        self.item("message", role="assistant", content=[{"type": "output_text", "text": text}])

    def count(self, last, **more):
        before = self.info["total_token_usage"] if self.info else {}
        total = {name: before.get(name, 0) + tokens for name, tokens in last.items()}
        self.info = {"total_token_usage": total, "last_token_usage": last}
        self.event("token_count", info=self.info, **more)

    def record(self, response_id, last):
        self.add("token_usage_record", thread_id=self.id, turn_id=self.turn_id, response_id=response_id, usage=last)

    def answer(self, text, input, **tokens):
        self.say(text)
        self.count(usage(input, **tokens))

    def call(self, call_id, name, namespace=None, **arguments):
        self.item("function_call", call_id=call_id, name=name, namespace=namespace, arguments=json.dumps(arguments))

    def output(self, call_id, output):
        self.item("function_call_output", call_id=call_id, output=output)

    def replay(self, other, keep=lambda record: True):
        for record in filter(keep, other.records):
            self.add(record["type"], **record["payload"])
        self.info = other.info
        return self

    def fork(self, id=None):
        return Rollout(id, forked_from_id=self.id).replay(self)

    def subagent(self, id=None, depth=1, **meta):
        spawn = {"parent_thread_id": self.id, "depth": depth, "agent_role": "explorer"}
        return Rollout(id, source={"subagent": {"thread_spawn": spawn}}, **meta)


def captured_run(thread_id, total, *items):
    """What `codex exec --json` prints. With no total, the turn fails."""
    failure = {"type": "turn.failed", "error": {"message": "Out of credit"}}
    return [
        {"type": "thread.started", "thread_id": thread_id},
        {"type": "turn.started"},
        *({"type": "item.completed", "item": {"id": f"item_{n}"} | item} for n, item in enumerate(items)),
        {"type": "turn.completed", "usage": total} if total else failure,
    ]


def is_kept_for_subagent(record):
    """A subagent's copy of its parent lacks the tool calls, the thinking and the usage records."""
    return record["type"] != "token_usage_record" and (
        record["type"] != "response_item" or record["payload"]["type"] == "message"
    )
