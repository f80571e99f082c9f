"""Decides which thread each record of a file belongs to."""

from dataclasses import dataclass, field

from ccetl.formats.claude_code.layout import agent_id_of, workflow_run_of
from ccetl.formats.fields import Record, as_record, as_text, text_of
from ccetl.formats.file_states import folder_in
from ccetl.formats.rows import ThreadPiece, key_of

_SIDE_CALLS_AGENT = "model-calls"
_REMEMBERED_LINKS = 512

# Session, agent id, stand-in id, spawning call, and whether it is in a capture.
Identity = tuple[str | None, str | None, str | None, str | None, bool]


@dataclass(slots=True)
class Thread:
    key: int
    identity: Identity
    byte_offset: int
    is_subagent: bool
    step_offset: int = -1
    response_offset: int = -1  # Of the latest response line, until the user's side speaks again.
    has_ended_turn: bool = False
    first_ts: int | None = None
    last_ts: int | None = None
    cwd: str | None = None
    origins: set[str] = field(default_factory=set)
    is_relayed: bool = False
    is_background: bool = False
    team_name: str | None = None
    teammate_name: str | None = None

    def observe(self, record: Record, ts: int | None) -> None:
        if ts is not None:
            if self.last_ts is None:
                self.first_ts = self.last_ts = ts
            elif ts > self.last_ts:
                self.last_ts = ts
        if self.cwd is None:
            self.cwd = folder_in(record.get("cwd"))
            self.is_background = record.get("sessionKind") == "bg"
        if "teamName" in record and self.teammate_name is None:
            self.team_name, self.teammate_name = as_text(record["teamName"]), as_text(record.get("agentName"))
        if "requestSessionId" in record or "forkedFrom" in record:
            origins = record.get("requestSessionId"), as_record(record.get("forkedFrom")).get("sessionId")
            self.origins.update(filter(None, map(as_text, origins)))


@dataclass
class ThreadCarry:
    session_id: str | None = None
    is_transcript: bool = False
    is_capture: bool = False
    # By thread key: step_offset, response_offset, has_ended_turn.
    progress: dict[str, tuple[int, int, bool]] = field(default_factory=dict)
    # Inline sidechains: the key of each open spawning call's prompt, and each recent record's (first uuid, call).
    open_prompts: dict[str, int] = field(default_factory=dict)
    chains: dict[str, tuple[str, str | None]] = field(default_factory=dict)


class Threads:
    def __init__(self, file_id: int, path: str, carry: ThreadCarry) -> None:
        self.carry = carry
        self._file_id = file_id
        self._file_agent = agent_id_of(path)
        self._workflow_run = workflow_run_of(path)
        self._seen: dict[Identity, Thread] = {}
        self._last: Thread | None = None
        self._last_marks: tuple[object, ...] = ()

    def thread_of(self, record: Record, byte_offset: int) -> Thread:
        # Nearly every record is in the thread of the one before it.
        marks = record.get("sessionId"), record.get("agentId"), record.get("isSidechain") is True
        if self._last and marks == self._last_marks:
            return self._last
        thread = self._thread(self._identity(record), byte_offset)
        is_settled_by_marks = self.carry.is_transcript and (thread.identity[1] or not marks[2])
        self._last, self._last_marks = thread if is_settled_by_marks else None, marks
        return thread

    def relayed_thread(self, agent_id: str | None, spawn_id: str | None, byte_offset: int) -> Thread:
        thread = self._thread((self.carry.session_id, agent_id, spawn_id or agent_id, spawn_id, False), byte_offset)
        thread.is_relayed = True
        return thread

    def open_call(self, tool_use_id: str, prompt: str | None) -> None:
        if prompt:
            self.carry.open_prompts[tool_use_id] = key_of(prompt)

    def close_call(self, tool_use_id: str) -> None:
        self.carry.open_prompts.pop(tool_use_id, None)
        self.carry.chains = {uuid: chain for uuid, chain in self.carry.chains.items() if chain[1] != tool_use_id}

    def finish(self) -> list[ThreadPiece]:
        pieces = []
        for thread in self._seen.values():
            self.carry.progress[str(thread.key)] = thread.step_offset, thread.response_offset, thread.has_ended_turn
            session_id, agent_id, inline_id, spawn_id, is_capture = thread.identity
            is_side_call = agent_id == _SIDE_CALLS_AGENT
            pieces.append(
                ThreadPiece(
                    file_id=self._file_id,
                    byte_offset=thread.byte_offset,
                    thread_key=thread.key,
                    ts=thread.first_ts,
                    last_ts=thread.last_ts,
                    session_id=session_id,
                    agent_id=None if is_side_call else agent_id,
                    inline_id=inline_id,
                    spawn_tool_use_id=spawn_id,
                    workflow_run_id=self._workflow_run,
                    is_capture=is_capture,
                    is_side_call=is_side_call,
                    cwd=thread.cwd,
                    origin_session_ids=sorted(thread.origins - {session_id}),
                    is_relayed=thread.is_relayed,
                    is_background=thread.is_background,
                    team_name=thread.teammate_name and thread.team_name,
                    teammate_name=thread.teammate_name,
                )
            )
        return pieces

    def _thread(self, identity: Identity, byte_offset: int) -> Thread:
        thread = self._seen.get(identity)
        if thread is None:
            key = key_of(f"{self._file_id}{identity}")
            _, agent_id, inline_id, _, _ = identity
            is_subagent = (agent_id or inline_id or _SIDE_CALLS_AGENT) != _SIDE_CALLS_AGENT
            progress = self.carry.progress.get(str(key), (-1, -1, False))
            thread = self._seen[identity] = Thread(key, identity, byte_offset, is_subagent, *progress)
        return thread

    def _identity(self, record: Record) -> Identity:
        carry = self.carry
        if session_id := as_text(record.get("sessionId")):
            carry.session_id, carry.is_transcript, carry.is_capture = session_id, True, False
        # In a transcript, `session_id` can name the session before a /clear.
        elif not carry.is_transcript and (session_id := as_text(record.get("session_id"))):
            carry.session_id, carry.is_capture = session_id, True
        if carry.is_capture:
            call = as_text(record.get("parent_tool_use_id")) if record.get("type") in ("user", "assistant") else None
            return carry.session_id, call and as_text(record.get("agent_id")), call, call, True
        is_sidechain = record.get("isSidechain")
        if is_sidechain is not True and not self._file_agent:
            return carry.session_id, None, None, None, False
        if agent_id := as_text(record.get("agentId")) or self._file_agent:
            return carry.session_id, agent_id, None, None, False
        return carry.session_id, None, *self._inline_chain(record), False

    def _inline_chain(self, record: Record) -> tuple[str | None, str | None]:
        """Before 2.0.28 a subagent is a chain of `parentUuid`s in its parent's file, among other such chains."""
        chains, uuid, parent = self.carry.chains, as_text(record.get("uuid")), as_text(record.get("parentUuid"))
        if parent and chains:
            chain = chains.get(parent) or next(reversed(chains.values()))
        elif uuid and record.get("type") in ("user", "assistant"):
            chain = uuid, self._claim_call(text_of(as_record(record.get("message")).get("content")))
        else:
            return None, None
        if uuid:
            chains[uuid] = chain
            if len(chains) > _REMEMBERED_LINKS:
                del chains[next(iter(chains))]
        return chain[0], chain[1]

    def _claim_call(self, first_text: str) -> str | None:
        wanted = key_of(first_text)
        call = next((call for call, prompt in self.carry.open_prompts.items() if prompt == wanted), None)
        if call:
            del self.carry.open_prompts[call]
        return call
