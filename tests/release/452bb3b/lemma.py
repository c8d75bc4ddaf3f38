"""Join mentions that have the same head lemma."""

from collections.abc import Sequence

from resolvers import Document, Link, Mention, Resolution


def resolve(document: Document, mentions: Sequence[Mention]) -> Resolution:
    first: dict[str, Mention] = {}
    links = []
    for mention in mentions:
        lemma = document.head_of(mention).lemma
        if lemma in first:
            links.append(Link(mention, first[lemma], rule="lemma", evidence=f"both are {lemma!r}"))
        first.setdefault(lemma, mention)
    return Resolution.from_links(mentions, links)
