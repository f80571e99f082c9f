"""The stored tables. Each has one row per line or block as it was read, copies included; the views relate them.

A change here, or in what the parser puts here, needs a new `FORMAT` so that old warehouses are derived again.
"""

from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from xxhash import xxh3_64_intdigest

# The annotation picks the Parquet type. "plain" values rarely repeat, so a dictionary would be wasted on them.
Timestamp = Annotated[int | None, "timestamp"]  # Microseconds since 1970, UTC.
Json = Annotated[bytes | None, "json"]
Text = Annotated[str | None, "plain"]
Bytes = Annotated[bytes | None, "plain"]
Offset = Annotated[int, "plain"]
Size = Annotated[int, "plain"]
Key = Annotated[int | None, "plain"]

# The first columns of a line's rows: file_id, byte_offset, thread_key and ts.
Where = tuple[int, int, int, int | None]


def key_of(text: str) -> int:
    """A 63-bit identity, so that views compare integers and never read text to find copies."""
    return xxh3_64_intdigest(text.encode()) >> 1


class Event(NamedTuple):
    """A span of a log's bytes: `coalesce(original, raw) || line_end`. The rows tile the file."""

    file_id: int
    byte_offset: Offset
    thread_key: int
    ts: Timestamp
    byte_length: Offset
    line_number: Offset
    status: str
    type: str | None
    subtype: str | None
    uuid: Text
    parent_uuid: Text
    version: str | None  # The client's.
    key_set: str | None  # A JSON array of the top-level keys.
    raw: Json
    original: Bytes
    line_end: bytes
    category: str  # conversation, metadata, bookkeeping, unknown or unreadable.


class Blob(NamedTuple):
    """A piece of a side file, or a log's unfinished last line."""

    file_id: int
    byte_offset: Offset
    data: Bytes


class ThreadPiece(NamedTuple):
    """What one load saw of one thread in one file."""

    file_id: int
    byte_offset: Offset
    thread_key: int
    ts: Timestamp
    last_ts: Timestamp
    session_id: str | None
    agent_id: str | None
    inline_id: str | None  # Stands in for an agent's id until a result names it.
    spawn_tool_use_id: str | None
    workflow_run_id: str | None
    is_capture: bool
    is_side_call: bool
    cwd: str | None
    origin_session_ids: list[str]
    is_relayed: bool = False  # A partial copy: a subagent's lines in its parent's log, or a Codex capture's.
    is_background: bool = False  # Of the first record with a `cwd`: it was sent to the background, perhaps as a copy.
    team_name: str | None = None  # With `teammate_name`, set where a teammate has a session of its own.
    teammate_name: str | None = None


class CallLine(NamedTuple):
    """One line's account of a model call."""

    file_id: int
    byte_offset: Offset
    thread_key: int
    ts: Timestamp
    call_key: Key
    call_index: int  # 0 for the response itself, else the number of a separately billed iteration.
    call_type: str
    step_offset: int  # Of the thread's latest user line; -1 before the first.
    message_id: str | None
    request_id: str | None
    request_ref: str | None
    git_branch: str | None
    version: str | None  # The client's.
    content_shape: str | None
    stop_reason: str | None
    cache_miss_reason: str | None
    model: str | None
    canonical_model: str | None
    is_fast: bool
    region: str | None
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_5m_tokens: int
    cache_write_1h_tokens: int
    web_searches: int
    effort: str | None = None
    skill: str | None = None  # This and the next two are what the client attributes the call to.
    mcp_server: str | None = None
    plugin: str | None = None
    is_billed: bool = True
    has_impossible_count: bool = False  # A count was negative, absurdly large or no number, and is stored as 0.
    # Where the counts add up several passes over the prompt: all prompts but the largest, and all reads but the first.
    other_pass_tokens: int = 0
    later_read_tokens: int = 0
    shape_key: int | None = None  # The `request_shape` note of the system prompt and tools that it was sent with.


class UserLine(NamedTuple):
    """A message on the user's side."""

    file_id: int
    byte_offset: Offset
    thread_key: int
    ts: Timestamp
    message_key: Key
    moment_key: Key  # Time and content, which a replay keeps. Null for tool results.
    renamed_key: Key  # The new uuid that a fork gave it, which a fork of that fork will name.
    kind: str
    uuid: Text
    prompt_id: str | None
    git_branch: str | None
    content_shape: str | None
    is_blank: bool
    title: Text  # One line to know a prompt or command by.
    command: str | None  # The name of a slash command, or of a skill that the person named.
    ordinal: int | None = None  # The client's number for its place in the history. A rewind reuses numbers.


class TextBlock(NamedTuple):
    """A content block that is neither a tool call nor its result."""

    file_id: int
    byte_offset: Offset
    thread_key: int
    ts: Timestamp
    block_number: int
    call_key: Key  # Null on the user's side.
    content_key: Key
    block_type: str | None
    text: Text
    output_bytes: Size = 0  # What shows how much a model wrote: its text, or its thinking's signature.


class ToolUse(NamedTuple):
    file_id: int
    byte_offset: Offset
    thread_key: int
    ts: Timestamp
    block_number: int
    call_key: Key
    tool_key: Key
    step_offset: int
    tool_use_id: Text
    tool_name: str | None
    mcp_server: str | None
    mcp_tool: str | None
    input: Json
    tool_kind: str
    tool_action: str | None
    target: Text
    output_bytes: Size = 0  # Of `input`.
    is_scripted: bool = False  # A script of the model's made the call, so it is no block of the response.


class ToolResult(NamedTuple):
    file_id: int
    byte_offset: Offset
    thread_key: int
    ts: Timestamp
    block_number: int
    tool_key: Key
    tool_use_id: Text
    outcome: str
    result_chars: int
    text: Text
    web_searches: int = 0  # Billed searches that the tool ran, which no call's usage has.
    denied_by: str | None = None  # person, rule, hook or classifier.
    run_ts: Timestamp = None  # With `run_ms`, when the tool itself ran, where the client timed it.
    run_ms: int | None = None
    was_person_asked: bool | None = None  # Whether a person was asked for permission, where the log says.


class AgentEvent(NamedTuple):
    """Something that a line or side file says about a subagent. `formats/claude_code/agents.py` lists the events."""

    file_id: int
    byte_offset: Offset
    thread_key: int
    ts: Timestamp
    event_key: Key
    event: str
    agent_id: str | None = None
    tool_use_id: str | None = None
    status: str | None = None
    text: Text = None
    agent_type: str | None = None
    agent_name: str | None = None
    description: str | None = None
    parent_agent_id: str | None = None
    depth: int | None = None
    workflow_run_id: str | None = None
    team_name: str | None = None
    # What the caller is told of an agent's work. The tokens are those of its last call alone.
    reported_tokens: int | None = None
    reported_tool_calls: int | None = None
    reported_duration_ms: int | None = None
    model: str | None = None  # The one that a spawning call asked for.


class Note(NamedTuple):
    """A rarer fact. These are the kinds, with the keys of their `detail`; any key can be null.

    title          title, given_by, leaf_uuid
    thread_name    title: from Codex's index of names, so in no thread
    recap          text: the client's own summary of a session
    pull_request   number, url, repository
    worktree       path, origin: the folder that it was made from
    cost_state     cost_usd
    run            a capture's result: its counts, costs and text. With is_running_total, the counts are its thread's
                   so far, and so are those of the call on the same line.
    starting_total the four counts at which a fork's running total began
    rollback       from_ordinal: the prompts from that one on were taken back
    request_shape  shape_key, and items as in context, each also with part, text_key and is_deferred
    compaction     trigger, tokens_before, tokens_after, duration_ms
    cache_event    event (resume, microcompaction, editor_context): it can change the start of the next prompt
    api_error      is_retry, status, wait_ms
    stream_cut     response_offset
    hook           event, name, command, duration_ms, outcome, batch_id, is_summary
    turn_duration  duration_ms
    rate_limit     limit_name, used_share, resets_at (Unix seconds), is_reached
    file_change    tool_use_id, path, lines_added, lines_removed, is_new, is_deleted, is_shell_edit, and before_key
                   and after_key where the line, or the one at text_offset, shows the whole file
    file_read      tool_use_id, path and after_key, of a file that was read whole
    commit         tool_use_id, action, sha, subject, branch, folder, is_certain: false if only later output can show
                   that it was made
    git_log        lines, each with a sha and the text that was printed beside it
    git            tool_use_id, operation (push, branch, pull_request), action, sha, branch, number, url
    context        change (add, remove, or list for a whole listing), part, and items: each has kind (skill, mcp_server,
                   agent, memory, hook, tool, system_prompt), name and chars, and can have tool and label. A part is a
                   listing, instructions, content, a deferred tool_name, or a tool_definition.
    """

    file_id: int
    byte_offset: Offset
    thread_key: int
    ts: Timestamp
    note_number: int
    note_key: Key  # Null for state records, which have no identity.
    kind: str
    detail: Json


@dataclass
class Rows:
    events: list[Event] = field(default_factory=list)
    blobs: list[Blob] = field(default_factory=list)
    threads: list[ThreadPiece] = field(default_factory=list)
    calls: list[CallLine] = field(default_factory=list)
    user_lines: list[UserLine] = field(default_factory=list)
    texts: list[TextBlock] = field(default_factory=list)
    tool_uses: list[ToolUse] = field(default_factory=list)
    tool_results: list[ToolResult] = field(default_factory=list)
    agent_events: list[AgentEvent] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
