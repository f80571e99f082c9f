"""`ccetl shipped`: a few sentences, and then the pull requests and the commits."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ccetl.base.wording import counted
from ccetl.cli.output.cells import dollars
from ccetl.cli.output.findings import totals_in_words
from ccetl.cli.output.page import Table, Terminal

if TYPE_CHECKING:
    from ccetl.answers.shipped.answer import Shipped

Row = dict[str, Any]
_USUAL_ROWS = 15


def print_shipped(found: "Shipped", page: Terminal, limit: int | None) -> None:
    page.title(f"What the money bought, {found.period}")
    page.text(totals_in_words(found.totals))
    for sentence in _summary(found) if found.totals["calls"] else ():
        page.text(sentence)
    most = limit or _USUAL_ROWS
    has_several = len({row["repository"] for row in found.commits}) > 1
    pull_requests = [_pull_request_line(row, names_repository=has_several) for row in found.pull_requests[:most]]
    commits = list(map(_commit_line, found.commits[:most]))
    figures = ["cost", "lines", "kept"]
    page.tables(Table([_title("pull requests", found.pull_requests, most), "commits", "", *figures], pull_requests))
    page.tables(Table([_title("commits", found.commits, most), "", "", *figures], commits))
    page.remarks(found.remarks)


def _summary(found: "Shipped") -> Iterator[str]:
    def part(usd: float) -> str:
        whole = found.totals["cost_usd"]
        return f"{dollars(usd)} ({usd / whole:.0%})" if whole else "Work with no price"

    def commits(status: str) -> list[Row]:
        return [row for row in found.commits if row["status"] == status]

    if merged := commits("merged"):
        numbers = {(row["repository"], row["pull_request"]) for row in merged if row["pull_request"]}
        through = f" and {counted(len(numbers), 'pull request')}" if numbers else ""
        added, kept = (sum(row[name] or 0 for row in merged) for name in ("lines_added", "lines_kept"))
        lines = (
            f" Of their {counted(added, 'added line')}, {kept:,} ({kept / added:.0%}) are still there." if added else ""
        )
        yield f"{part(found.merged_usd)} was merged, in {counted(len(merged), 'commit')}{through}.{lines}"
    elif found.clones:
        yield "Nothing was merged."
    others = (
        ("on_branch", found.on_branch_usd, "is on a branch, in {}."),
        ("not_found", found.not_found_usd, "went into {} that no branch holds."),
        ("unchecked", found.unchecked_usd, "went into {}, whose fate only git can tell."),
    )
    sentences = [
        f"{part(usd)} {words.format(counted(len(own), 'commit'))}"
        for status, usd, words in others
        if (own := commits(status))
    ]
    if sentences:
        yield " ".join(sentences)
    if found.totals["cost_usd"]:
        yield f"{part(found.no_commit_usd)} has no commit seen. Reviews and research commit nothing."


def _title(things: str, rows: list[Row], most: int) -> str:
    return things.capitalize() if len(rows) <= most else f"The costliest {most:,} of {len(rows):,} {things}"


def _pull_request_line(row: Row, *, names_repository: bool) -> list[str]:
    place = (row["repository"] or "").replace("\\", "/").rpartition("/")[2] if names_repository else ""
    state = {True: "merged", False: "not merged", None: ""}[row["is_merged"]]
    return [f"{place}#{row['pull_request']} {row['subject'] or ''}", f"{row['commits']:,}", state, *_figures(row)]


def _commit_line(row: Row) -> list[str]:
    state = "" if row["status"] == "unchecked" else row["status"].replace("_", " ")
    name = f"{(row['sha'] or 'no hash')[:7]} {row['subject'] or ''}"
    return [name, "by hand" if row["is_by_hand"] else "", state, *_figures(row)]


def _figures(row: Row) -> list[str]:
    cost = "no price" if row["cost_usd"] is None else dollars(row["cost_usd"])
    added, kept = row["lines_added"], row["lines_kept"] if row["is_merged"] else None
    return [cost, *("" if lines is None else f"{lines:,}" for lines in (added, kept))]
