"""What a sync or an export did, in words."""

from pathlib import Path
from typing import TYPE_CHECKING

from ccetl.base.wording import counted, masked_in_words
from ccetl.cli.output.terminal import say, size_in_words
from ccetl.jobs.loading import damaged_records

if TYPE_CHECKING:
    from ccetl import ExportSummary, SyncSummary


def print_sync(summary: "SyncSummary", warehouse: Path) -> None:
    if summary.files:
        counts = {"record": summary.records, "response": summary.responses, "tool call": summary.tool_calls}
        what = ", ".join(counted(count, noun) for noun, count in counts.items())
        say(f"Loaded {size_in_words(summary.bytes)} from {counted(summary.files, 'file')}: {what}.")
    else:
        say("Nothing new.")
    if damaged := damaged_records(summary):
        say(f"Records kept and marked in events.status: {damaged}.")
    if summary.unknown_types:
        what = ", ".join(f"{name} ({count:,})" for name, count in summary.unknown_types.items())
        say(f"Record types that are new to ccetl, kept as events: {what}.")
    if summary.other_files:
        say(f"Skipped {counted(summary.other_files, 'file')} of other kinds.")
    if summary.excluded_files:
        say(f"Skipped {counted(summary.excluded_files, 'file')} of excluded projects or forgotten sessions.")
    say(f"Warehouse: {warehouse}")


def print_export(summary: "ExportSummary") -> None:
    what = f"{counted(sum(summary.rows.values()), 'row')} of {counted(len(summary.rows), 'table')}"
    say(f"Exported {what}, {'with' if summary.with_text else 'without'} text, to {summary.folder}.")
    if summary.with_text:
        say(masked_in_words(summary.masked_secrets))
    say(f"Partitions: {summary.written:,} written, {summary.unchanged:,} unchanged, {summary.removed:,} removed.")
