"""A baseline: join nouns and names that have the same text."""

from collections.abc import Sequence

from . import Document, Evidence, Link, Mention, Resolution


def resolve(document: Document, mentions: Sequence[Mention]) -> Resolution:
    latest: dict[str, Mention] = {}
    links = []
    for mention in mentions:
        if document.head_of(mention).upos in ("PRON", "DET"):
            continue
        text = document.text_of(mention).lower()
        if text in latest:
            links.append(Link(mention, latest[text], "string", Evidence("both read '{}'", text)))
        latest[text] = mention
    return Resolution.from_links(mentions, links)
