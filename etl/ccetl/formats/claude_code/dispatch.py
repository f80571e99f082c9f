"""Sends a record to the code that understands its type."""

from ccetl.formats.claude_code import agents, context, notes, outcomes, requests, responses, user_lines
from ccetl.formats.claude_code.line import Line
from ccetl.formats.fields import as_record, as_text


def interpret(line: Line, record_type: str | None, subtype: str | None) -> None:
    """Go by type, never by shape: echoes such as `api-request-blob` hold messages and usage that must not count."""
    match record_type, subtype:
        case "assistant", _:
            responses.add_response(line)
        case "user", _:
            if line.carry.side_call_models:
                responses.follow_side_call(line)
            user_lines.add_user_record(line)
        case "progress", _:
            if relayed := line.relayed():
                interpret(relayed, relayed.record["type"], None)
            else:
                outcomes.follow_progress(line, as_record(line.record.get("data")))
        case "attachment", "queued_command":
            user_lines.add_queued_command(line, as_record(line.record.get("attachment")))
        case "attachment", "model_call":
            responses.add_side_call(line, as_record(line.record.get("attachment")))
        case "attachment", str(subtype):
            attachment = as_record(line.record.get("attachment"))
            notes.add_hook(line, attachment, subtype)
            context.add_attachment(line, attachment, subtype)
        case "system", "local_command":
            user_lines.add_local_command(line)
        case "system", "compact_boundary":
            notes.add_compaction(line)
        case "system", "microcompact_boundary":
            notes.add_cache_event(line, "microcompaction")
        case "system", "api_error" | "api_retry":
            notes.add_retry(line)
        case "system", "away_summary":
            notes.add_recap(line)
        case "system", "turn_duration":
            notes.add_turn_duration(line)
        case "system", "stop_hook_summary":
            notes.add_stop_hooks(line)
        case "system", "task_started" | "task_notification":
            agents.add_capture_event(line, subtype)
        case "queue-operation", _ if line.record.get("operation") == "enqueue":
            content = as_text(line.record.get("content")) or ""
            if content.startswith("<task-notification>"):
                agents.add_notifications(line, "enqueued", content, str(line.where[3]))
        case "api-request", _:
            requests.follow_request(line)
        case "api-request-shape", _:
            requests.add_shape(line)
        case "call-started", _:
            outcomes.follow_start(line)
        case "result", _:
            notes.add_run(line)
        case "summary" | "ai-title" | "custom-title", _:
            notes.add_title(line)
        case "pr-link", _:
            notes.add_pull_request(line)
        case "worktree-state", _:
            notes.add_worktree(line)
        case "rate_limit_event", _:
            notes.add_rate_limit(line, as_record(line.record.get("rate_limit_info")))
        case "cost-state", _:
            notes.add_cost_state(line)
