"""Holding single mentions and links against the key."""

from resolvers import Link
from scorer import Mention
from scorer.document import reading_order

from .aligned_output import AlignedOutput


class LinkChecker:
    """Aligns with singletons kept, so that no verdict depends on the rest of the entity."""

    def __init__(self, graded: AlignedOutput) -> None:
        self._written = graded.output.written
        self.alignment = graded.alignment(singletons=True)
        self._matches = {found.nodes: mention for mention, found in self.alignment.matches.items()}
        self._first = {
            mention: first
            for entity in self.alignment.key
            for first in [min(entity, key=reading_order)]
            for mention in entity
        }

    def match_of(self, mention: Mention) -> Mention | None:
        return self._matches.get(self._written.get(mention, mention).nodes)

    def is_right(self, link: Link) -> bool | None:
        """Whether both ends are in one key entity. None if an end is not output."""
        if link.mention not in self._written or link.antecedent not in self._written:
            return None
        one, other = self.match_of(link.mention), self.match_of(link.antecedent)
        return one is not None and other is not None and self._first[one] == self._first[other]

    def had_antecedent(self, mention: Mention) -> bool:
        match = self.match_of(mention)
        return match is not None and self._first[match] != match
