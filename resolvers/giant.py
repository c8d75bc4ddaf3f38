"""A baseline: put every mention in one entity."""

from collections.abc import Sequence
from itertools import pairwise

from . import Document, Link, Mention, Resolution


def resolve(document: Document, mentions: Sequence[Mention]) -> Resolution:
    links = [
        Link(mention, previous, "previous", "it is the mention before")
        for previous, mention in pairwise(mentions)
    ]
    return Resolution.from_links(mentions, links)
