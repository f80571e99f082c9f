from builders import notification, text_block, thinking_block, tool_block
from examples import Examples

IMAGE = {"type": "image", "source": {"type": "base64", "data": "AAAA"}}
SELECTION = "<ide_selection>lines 1 to 3</ide_selection>"
SAID = [
    ("prompt", "Prune the trees", {}),
    ("prompt", [text_block(SELECTION), text_block("Why?")], {}),
    ("prompt", "<div>is this valid?</div>", {}),
    ("prompt", [IMAGE], {}),
    ("prompt", "What does <command-name> or <task-notification> mean?", {}),
    ("prompt", notification("pasted"), {"origin": {"kind": "human"}}),
    ("tool_result", [{"type": "tool_result", "tool_use_id": "t1", "content": "ok"}, text_block("Go on")], {}),
    ("compact_summary", "So far: trees.", {"isCompactSummary": True}),
    ("notification", notification("b1"), {}),
    ("notification", "A task ended.", {"origin": {"kind": "task-notification"}}),
    ("agent_message", "Hello", {"origin": {"kind": "peer"}, "isMeta": True}),
    ("agent_message", "Hurry", {"origin": {"kind": "coordinator"}}),
    ("meta", "Caveat: local commands follow.", {"isMeta": True}),
    ("meta", [text_block(SELECTION)], {}),
    ("interrupt", [text_block("[Request interrupted by user for tool use]")], {}),
    ("slash_command", "<command-name>/model</command-name>", {}),
    ("slash_command", "<command-message>init</command-message>\n<command-name>/init</command-name>", {}),
    ("shell_command", "<bash-input>ls</bash-input>", {}),
    *[
        ("command_output", f"<{tag}>text</{tag}>", {})
        for tag in ("local-command-stdout", "local-command-stderr", "bash-stdout", "bash-stderr")
    ],
    ("agent_prompt", "Look around", {"isSidechain": True}),
]
DECLINED = "The user doesn't want to proceed with this tool use."
ANSWERED = [
    ("ok", "fine", {}),
    ("ok", f"{DECLINED} (a file that quotes it)", {"is_error": False}),
    ("error", "Exit code 1", {"is_error": True}),
    ("error", "cat: permission denied", {"is_error": True}),
    ("denied", DECLINED, {"is_error": True}),
    ("denied", [text_block(DECLINED)], {}),
    ("denied", "Permission to use Bash has been denied.", {"is_error": True}),
    ("denied", "No.", {"is_error": True, "toolDenialKind": "permission-rule"}),
    ("interrupted", DECLINED, {"is_error": True, "toolDenialKind": "user", "toolCallEnded": "stopped_by_user"}),
    ("interrupted", "[Request interrupted by user for tool use]", {"is_error": True}),
    ("interrupted", "half", {"is_error": False, "toolUseResult": {"interrupted": True}}),
]

examples = Examples()


@examples.add
def said(log):
    for _, content, fields in SAID:
        log.say(content, **fields)


def test_each_sign_gives_its_kind(said):
    assert said.column("select kind from messages order by ts") == [kind for kind, _, _ in SAID]


@examples.add
def queued(log):
    log.add("queue-operation", operation="enqueue", content="And the pears")
    log.attach("queued_command", commandMode="prompt", prompt="And the pears")
    log.attach("queued_command", commandMode="prompt", prompt=[text_block("And this"), IMAGE])
    log.attach("queued_command", commandMode="task-notification", prompt=notification("b1"))
    log.add("system", subtype="local_command", content="/status")
    log.add("last-prompt", lastPrompt="And the pears")


def test_queued_and_local_commands_are_messages_and_queue_operations_are_not(queued):
    assert queued.rows("select kind, text from messages order by ts") == [
        ("prompt", "And the pears"),
        ("prompt", "And this"),
        ("notification", notification("b1")),
        ("slash_command", "/status"),
    ]


@examples.add
def unordered(log):
    log.respond("unordered-1", thinking_block("Hm."), "One\u2028line")
    log.wait(hours=-1)
    log.respond("unordered-1", tool_block("c1"), parentUuid="nowhere")
    log.respond("unordered-1", "Two")


def test_a_response_is_one_message_whose_blocks_follow_the_file_not_the_clock(unordered):
    assert unordered.rows("select role, kind, git_branch, text from messages") == [
        ("assistant", "response", "main", "One\u2028line\nTwo")
    ]
    assert unordered.rows("select block_index, block_type, text from content_blocks order by 1") == [
        (0, "thinking", "Hm."),
        (1, "text", "One\u2028line"),
        (2, "tool_use", '{"command":"pwd"}'),
        (3, "text", "Two"),
    ]


@examples.add
def answered(log):
    for number, (_, content, fields) in enumerate(ANSWERED):
        log.call(f"d{number}")
        log.answer(f"d{number}", content, **fields)
    log.call("open")


def test_each_sign_gives_its_outcome(answered):
    expected = [outcome for outcome, _, _ in ANSWERED]
    assert answered.column("select outcome from tool_calls order by ts") == [*expected, "no_result"]


@examples.add
def measured(log):
    log.call("e1", "mcp__tree-db__query__all", kind="pear")
    log.wait(seconds=41)
    log.answer("e1", [text_block("äb"), IMAGE, text_block("c")])
    log.call("e2", "Read")
    log.wait(hours=-1)
    log.answer("e2", "<persisted-output>x</persisted-output>")


def test_a_tool_call_has_its_server_duration_and_the_size_that_the_model_saw(measured):
    columns = "mcp_server, mcp_tool, input ->> 'kind', duration_ms, result_chars"
    assert measured.rows(f"select {columns} from tool_calls order by ts") == [
        ("tree-db", "query__all", "pear", 42000, 4),
        (None, None, None, None, 38),
    ]
