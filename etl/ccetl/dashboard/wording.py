"""Numbers and names, as the page words them."""

from datetime import date
from html import escape


def text(name: str | None, width: int = 80) -> str:
    """A name as markup that only shows it. Plotly's labels are markup too, and know the same three entities."""
    name = name or "unknown"
    if len(name) > width:
        name = f"{name[: width // 2]}…{name[-((width - 1) // 2) :]}"
    return escape("".join(letter if letter.isprintable() else "\ufffd" for letter in name), quote=False)


def dollars(amount: float | None) -> str:
    if amount is None:
        return "no price"
    if 0 < amount < 0.005:
        return "under $0.01"
    return f"{'-' if amount < 0 else ''}${abs(amount):,.{0 if abs(amount) >= 1000 else 2}f}"


def percent(share: float | None) -> str:
    if share is None:
        return "n/a"
    return "under 0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def rounded(count: int) -> str:
    for size, suffix in ((10**9, "B"), (10**6, "M"), (10**3, "k")):
        if round(count / size, 3) >= 1:
            return f"{count / size:,.1f}{suffix}"
    return str(count)


def day_in_words(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
