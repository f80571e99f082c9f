"""What an edit asks for, as a unified diff."""

from difflib import unified_diff

from ccetl.formats.fields import Record, as_records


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


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
