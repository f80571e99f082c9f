"""What a tool's result says that it did to files."""

from ccetl.formats.claude_code.edits import line_count, replayed
from ccetl.formats.claude_code.line import Line
from ccetl.formats.fields import Record, as_record, as_records, as_text, as_texts, blocks_of
from ccetl.formats.file_states import FileStates, absolute, folder_in


def add_file_change(line: Line, number: int, tool_use_id: str | None, details: Record) -> None:
    hunks = as_records(details.get("structuredPatch"))
    signs = _signs_in(hunks)
    is_new = details.get("type") == "create"
    line.add_note(
        "file_change",
        number,
        tool_use_id=tool_use_id,
        path=_path_in(details, line),
        lines_added=line_count(as_text(details.get("content"))) if is_new and not hunks else signs.count("+"),
        lines_removed=signs.count("-"),
        is_new=is_new,
        **_states_in(details).as_detail(),
    )


def add_shell_edits(line: Line, number: int, tool_use_id: str | None, diff: Record) -> None:
    """The client compares the files before and after a command. It gives the lines of a few, and names the others.

    No text is taken from here, because these hunks do not always show whether a file ends with a line break.
    """
    created, deleted = set(as_texts(diff.get("createdFiles"))), set(as_texts(diff.get("deletedFiles")))
    files: dict[str | None, Record] = {path: {} for path in as_texts(diff.get("changedFiles"))}
    files |= {as_text(file.get("filePath")): file for file in as_records(diff.get("files"))}
    for index, (path, file) in enumerate(files.items(), number):
        signs = _signs_in(as_records(file.get("hunks")))
        if path:
            line.add_note(
                "file_change",
                index,
                tool_use_id=tool_use_id,
                path=_path_in({"filePath": path}, line),
                lines_added=signs.count("+") if file else None,
                lines_removed=signs.count("-") if file else None,
                is_new=file.get("created") is True or path in created,
                is_deleted=file.get("deleted") is True or path in deleted,
                is_shell_edit=True,
            )


def add_file_read(line: Line, number: int, tool_use_id: str | None, details: Record) -> None:
    states, path = _states_in(details), _path_in(as_record(details["file"]), line)
    if path and states.after is not None:
        line.add_note("file_read", number, tool_use_id=tool_use_id, path=path, **states.as_detail())


def file_states(record: Record, path: str) -> list[FileStates]:
    """From a result. Many in a subagent's log have no details, and then a `Write` call is all there is."""
    if record.get("type") == "progress":
        record = as_record(as_record(record.get("data")).get("message"))
    given = (as_record(block.get("input")) for block in blocks_of(as_record(record.get("message")).get("content")))
    texts = [written.get("content") for written in given if written.get("file_path") == path]
    details = as_record(record.get("toolUseResult") or record.get("tool_use_result"))
    return [FileStates(after=text) for text in texts if type(text) is str] or [_states_in(details)]


def _path_in(details: Record, line: Line) -> str | None:
    path = as_text(details.get("filePath"))
    return path and absolute(path, folder_in(line.record.get("cwd")))


def _states_in(details: Record) -> FileStates:
    """An edit gives the file before it, from which the one after follows."""
    if "structuredPatch" not in details:
        return FileStates(after=_whole_read(as_record(details.get("file"))))
    before = details.get("originalFile", details.get("originalFileContents"))
    before = before if type(before) is str else None
    if type(details.get("content")) is str:
        return FileStates(before or None, details["content"])
    after = None if before is None else replayed(before, details)
    # An edit can make a file. One that does not fit shows that what was logged is not the whole of it.
    return FileStates(before or None, after) if after is not None else FileStates()


def _whole_read(file: Record) -> str | None:
    content = file.get("content")
    if type(content) is not str or file.get("startLine") not in (0, 1) or file.get("truncatedByTokenCap"):
        return None
    return content if file.get("numLines") == file.get("totalLines") == content.count("\n") + 1 else None


def _signs_in(hunks: list[Record]) -> list[str]:
    return [text[:1] for hunk in hunks for text in as_texts(hunk.get("lines"))]
