"""The HTML table as which a notebook shows a result."""

from collections.abc import Iterable, Sequence
from html import escape

from .problems import printable


def percent(fraction: float | None) -> str:
    """Write a fraction as a percentage, or None as a dash."""
    return "–" if fraction is None else f"{100 * fraction:.2f}"


def html_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], signature: str, warnings: Iterable[str]
) -> str:
    """Return the table, followed by the warnings and the signature. All text is escaped."""

    def tagged(tag: str, *texts: str) -> str:
        return "".join(f"<{tag}>{escape(printable(text))}</{tag}>" for text in texts)

    body = "".join(f"<tr>{tagged('th', name)}{tagged('td', *cells)}</tr>" for name, *cells in rows)
    notes = tagged("p", *(f"Warning: {warning}" for warning in warnings))
    table = f"<table><thead><tr>{tagged('th', *header)}</tr></thead><tbody>{body}</tbody></table>"
    # These classes keep MathJax from reading a name with dollar signs as a formula.
    content = table + notes + tagged("code", signature)
    return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'
