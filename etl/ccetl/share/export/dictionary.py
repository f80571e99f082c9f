"""The data dictionary, made from the views' own headers."""

from ccetl.share.export.columns import UNDATED, Table

_TYPE_NAMES = {"bigint": "int64", "varchar": "string", "timestamptz": "timestamp (UTC)"}


def dictionary(tables: list[Table], *, with_text: bool) -> str:
    holds = "prompts, answers, code and full paths" if with_text else "no prompts, answers, code or full paths"
    lines = ["# Data dictionary", "", f"Claude Code usage, exported by ccetl. It holds {holds}."]
    for table in tables:
        lines += [
            "",
            f"## {table.view.name}",
            "",
            *_introduction(table),
            "| Column | Type | Meaning |",
            "|---|---|---|",
        ]
        for column in table.columns:
            cells = (column.name, _TYPE_NAMES.get(column.type, column.type), column.description)
            lines.append("| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


def _introduction(table: Table) -> list[str]:
    paragraphs = [
        table.view.description,
        table.view.grain and f"Grain: {', '.join(table.key) or table.view.grain}.",
        f"The folders give the month of {table.dated_by.name}." if table.dated_by else f"All is in month={UNDATED}.",
        table.left_out and f"Left out: {', '.join(table.left_out)}.",
    ]
    return [f"{paragraph}\n" for paragraph in paragraphs if paragraph]
