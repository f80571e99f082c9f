"""Works out a file after an edit, from the file before it.

The logged strings are not always what was written: in a file with curly quotes, the client curls those of the
replacement. The logged patch has the true quotes, but shows leading tabs as spaces. So the strings are replayed, and
the result is checked against the patch.
"""

from ccetl.formats.fields import Record, as_records, as_texts, as_whole

_FURTHEST_OFFSET = 50
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def replayed(before: str, details: Record) -> str | None:
    """None if the edit does not fit the file, or its result does not agree with the patch."""
    only_edit = {"old_string": details.get("oldString"), "new_string": details.get("newString")}
    after: str | None = before
    for edit in as_records(details.get("edits")) or [only_edit | {"replace_all": details.get("replaceAll")}]:
        after = None if after is None else _edited(after, edit)
    hunks = as_records(details.get("structuredPatch"))
    return _as_patched(before, after, hunks) if after and hunks else after


def _edited(text: str, edit: Record) -> str | None:
    old, new = edit.get("old_string"), edit.get("new_string")
    if type(old) is not str or type(new) is not str:
        return None
    if not old:
        return None if text.strip() else new
    if old not in text:
        start = text.translate(_STRAIGHT_QUOTES).find(old.translate(_STRAIGHT_QUOTES))
        if start < 0:
            return None
        old = text[start : start + len(old)]
    # Text that is deleted takes its line's end with it.
    if not new and not old.endswith("\n") and f"{old}\n" in text:
        old += "\n"
    return text.replace(old, new, -1 if edit.get("replace_all") is True else 1)


def _as_patched(before: str, after: str, hunks: list[Record]) -> str | None:
    lines, growth = after.split("\n"), 0
    for hunk in hunks:
        start, patch = as_whole(hunk.get("newStart")), as_texts(hunk.get("lines"))
        if not start:  # Without line numbers there is nothing to check against.
            return after
        growth += sum(line.startswith("+") - line.startswith("-") for line in patch)
        patched = [line[1:] for line in patch if line.startswith((" ", "+"))]
        # As the program `patch` does, it looks for the lines nearby if they are not where the hunk says.
        nearby = range(max(start - _FURTHEST_OFFSET, 0), start + _FURTHEST_OFFSET)
        fits = ((first, _fitted(patched, lines, first)) for first in (start - 1, *nearby))
        first, fitted = next((fit for fit in fits if fit[1] is not None), (0, None))
        if fitted is None:
            return None
        lines[first : first + len(fitted)] = fitted
    return "\n".join(lines) if line_count(after) == line_count(before) + growth else None


def _fitted(patched: list[str], lines: list[str], first: int) -> list[str] | None:
    """The replayed lines from `first` on, as a hunk shows them. None if they are other lines."""
    fitted = []
    for index, patched_line in enumerate(patched, first):
        if index >= len(lines) or (line := _with_quotes_of(patched_line, lines[index])) is None:
            return None
        fitted.append(line)
    return fitted


def _with_quotes_of(patched: str, line: str) -> str | None:
    """A replayed line with the quotes that the patch shows. None if the two differ in any other way."""
    if line == patched:
        return line
    text, patched_text = line.lstrip(" \t"), patched.lstrip(" \t")
    indent, patched_indent = line[: len(line) - len(text)], patched[: len(patched) - len(patched_text)]
    has_same_indent = indent.replace("\t", "  ") == patched_indent.replace("\t", "  ")
    has_same_text = text.translate(_STRAIGHT_QUOTES) == patched_text.translate(_STRAIGHT_QUOTES)
    return indent + patched_text if has_same_indent and has_same_text else None


def line_count(text: str | None) -> int:
    return text.count("\n") + (not text.endswith("\n")) if text else 0
