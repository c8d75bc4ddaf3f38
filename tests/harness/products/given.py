"""A resolver that needs no trees, for tests of what is made from entities."""

from pathlib import Path

from resolvers import Resolution

NEEDS = set()
ANN = __file__


def resolve(document, mentions):
    """*Ann Berg* is every *she* and *her*. It fails on the word *crash*."""
    forms = [form.lower() for form in document.forms]
    if "crash" in forms:
        raise ValueError("it crashed")
    spans = [(at, at + 1) for at, form in enumerate(forms) if form in ("she", "her")]
    spans += [(at, at + 2) for at in range(len(forms)) if forms[at : at + 2] == ["ann", "berg"]]
    return Resolution.from_spans(document, [sorted(spans)] if spans else [])


def resolver_file(write, more=""):
    """A copy of this resolver, with more code after it."""
    return write("ann.py", Path(ANN).read_text("utf-8") + more)
