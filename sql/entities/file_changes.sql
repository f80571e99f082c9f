-- Which files were changed, by how much, and at whose request?
--
-- A row is an edit that succeeded. What a shell command did to a file is logged only from Claude Code 2.1.269, in auto
-- and bypass modes. What a person did is in no log.
--
-- main: ts, path, lines_added, lines_removed, session_id
-- grain: tool_call_id, path
-- dated by: ts
-- exports: tool_name, session_id, project, agent_id, turn_id, tool_call_id, call_id, thread_id, client, source,
--   repository
-- exports hashed: path
-- column ts: When the tool was called. Null in older captures.
-- column path: The file.
-- column lines_added: Lines added, or all those of a new file. Null if the log does not say, as for a notebook and in
--   some subagents.
-- column lines_removed: Lines removed. Null likewise.
-- column prompt: The start of the prompt of its turn. Null if that is not loaded.
-- column tool_name: The tool, such as Edit.
-- column is_new: Whether the call made the file. Null if the log does not say.
-- column session_id: The session where it first happened.
-- columns: project, agent_id, turn_id
-- column tool_call_id: The tool call. It joins to tool_calls, which has its input.
-- column call_id: The model call that made that. It joins to usage.
-- columns: thread_id, position, client, source
-- column is_shell_edit: Whether the file changed while a shell command ran. Another program may have changed it then.
-- columns: repository

select
    changes.ts,
    changes.path,
    changes.lines_added,
    changes.lines_removed,
    turns.title as prompt,
    changes.tool_name,
    changes.is_new,
    changes.session_id,
    changes.project,
    changes.agent_id,
    changes.turn_id,
    changes.tool_call_id,
    changes.call_id,
    changes.thread_id,
    changes.position,
    changes.client,
    changes.source,
    changes.is_shell_edit,
    repositories.repository
from resolved.file_changes as changes
left join resolved.turns as turns on changes.turn_id = turns.turn_id
left join _repositories as repositories on changes.session_id = repositories.session_id
order by changes.ts desc nulls last, changes.session_id asc, changes.position desc, changes.path asc
