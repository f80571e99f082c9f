"""The top of the page: what it covers, the totals, and how far they can be trusted."""

from datetime import datetime
from pathlib import PureWindowsPath

from ccetl.dashboard.answers import Row
from ccetl.dashboard.wording import day_in_words, dollars, percent, rounded, text
from ccetl.plurals import counted
from ccetl.query.scope import Scope


def subtitle(summary: Row, scope: Scope) -> str:
    days = dict.fromkeys(day_in_words(day) for day in (summary["first_day"], summary["last_day"]) if day)
    filters = {
        "since": scope.since,
        "until": scope.until,
        "project": scope.project and PureWindowsPath(scope.project).name,  # It splits at both kinds of slash.
        "session": scope.session,
        "source": scope.source,
    }
    parts = [" to ".join(days), f"time zone {text(summary['timezone'])}"] if days else []
    for name, value in filters.items():
        if value is not None:
            shown = value.isoformat(" ", "minutes") if isinstance(value, datetime) else str(value)
            parts.append(f"{name} <b>{text(shown)}</b>")
    return " · ".join(parts)


def totals(summary: Row) -> str:
    tokens = sum(summary[f"{kind}_tokens"] for kind in ("input", "output", "cache_read", "cache_write"))
    is_partial = summary["cost_usd"] is not None and (summary["unpriced_calls"] or summary["lower_bound_calls"])
    tiles = [
        ("Cost", dollars(summary["cost_usd"]), "or more, at list price" if is_partial else "at list price"),
        ("Tokens", rounded(tokens), f"{rounded(summary['output_tokens'])} of them output"),
        ("Cache hit rate", percent(summary["hit_rate"]), "of prompt tokens"),
        ("Sessions", f"{summary['sessions']:,}", counted(summary["calls"], "model call")),
        ("Prompts", f"{summary['prompts']:,}", "typed by people"),
    ]
    cells = (f"<div><dt>{name}</dt><dd><b>{value}</b> {detail}</dd></div>" for name, value, detail in tiles)
    return f'<dl class="totals">{"".join(cells)}</dl>{_caveats(summary)}'


def _caveats(summary: Row) -> str:
    doubts = {
        "No price is known for {}, so the costs leave that part out.": summary["unpriced_calls"],
        "The logs give only a lower bound on the output of {}.": summary["lower_bound_calls"],
    }
    sentences = [
        sentence.format(f"{counted(calls, 'call')} ({percent(calls / summary['calls'])})")
        for sentence, calls in doubts.items()
        if calls
    ]
    return f'<p class="caveat">{" ".join(sentences)}</p>' if sentences else ""
