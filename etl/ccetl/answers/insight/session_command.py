"""The command that leads from a figure to its session."""

from pathlib import Path

from ccetl.base.host.shell import command_line


def session_command(session_id: str, warehouse: Path | None, exports: str | None) -> str:
    """`warehouse` is None where the command would find it unasked. Exports hold no conversation to show."""
    flags = ["--from", exports] if exports else ["--warehouse", str(warehouse)] if warehouse else []
    words = [*flags, "--", session_id] if session_id.startswith("-") else [session_id, *flags]
    return command_line(["ccetl", "explain" if exports else "show", *words])
