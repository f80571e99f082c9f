"""What an edit asks for or did, as a unified diff."""

from difflib import unified_diff

from ccetl.formats.fields import Record, as_record, as_records, as_texts, blocks_of


def diff_of(arguments: Record, before: str | None) -> str | None:
    """`before` is the file that a `Write` replaced, where it is known."""
    lines: list[str] = []
    for edit in as_records(arguments.get("edits")) or [arguments]:
        old = edit.get("old_string", before or "")
        new = edit.get("new_string", edit.get("content", edit.get("new_source")))
        if type(old) is not str or type(new) is not str:
            return None
        hunks = list(unified_diff(_lines(old), _lines(new), lineterm=""))[2:]
        # An edit quotes a part of the file, so its line numbers would mislead.
        heading = "@@ everywhere @@" if edit.get("replace_all") is True else "@@"
        lines += [heading if line.startswith("@@") and "old_string" in edit else line for line in hunks]
    return "\n".join(lines)


def changed_lines(record: Record, path: str) -> list[str]:
    """From a result's patch. Where a result has no details, the record is the call, and shows what was asked for."""
    if record.get("type") == "progress":
        record = as_record(as_record(record.get("data")).get("message"))
    details = as_record(record.get("toolUseResult") or record.get("tool_use_result"))
    by_shell = [
        it for it in as_records(as_record(details.get("bashEditDiff")).get("files")) if it.get("filePath") == path
    ]
    hunks = as_records(by_shell[0].get("hunks") if by_shell else details.get("structuredPatch"))
    if hunks:
        return [line for hunk in hunks for line in as_texts(hunk.get("lines"))]
    asked = [as_record(block.get("input")) for block in blocks_of(as_record(record.get("message")).get("content"))]
    diffs = (diff_of(edit, None) for edit in (details, *asked) if path in (edit.get("file_path"), edit.get("filePath")))
    return [line for diff in diffs if diff for line in diff.split("\n")]


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
