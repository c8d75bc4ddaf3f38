"""A baseline: leave every mention alone."""

from collections.abc import Sequence

from . import Document, Mention, Resolution


def resolve(document: Document, mentions: Sequence[Mention]) -> Resolution:
    return Resolution([(mention,) for mention in mentions])
