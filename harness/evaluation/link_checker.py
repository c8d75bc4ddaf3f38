"""Check single mentions and links against the key."""

from resolvers import Link
from scorer import Mention
from scorer.document import reading_order

from .aligned_output import AlignedOutput


class LinkChecker:
    """Keeps singletons, so that whether a mention matches does not depend on its entity."""

    def __init__(self, aligned: AlignedOutput) -> None:
        self._in_response = aligned.output.response_mentions
        self.alignment = aligned.alignment(singletons=True)
        self._matches = {match.nodes: mention for mention, match in self.alignment.matches.items()}
        # For each key mention, the first mention of its entity.
        self._first: dict[Mention, Mention] = {}
        for entity in self.alignment.key:
            self._first |= dict.fromkeys(entity, min(entity, key=reading_order))

    def match_of(self, mention: Mention) -> Mention | None:
        """Return the key mention that a resolver's mention matches."""
        return self._matches.get(self._in_response.get(mention, mention).nodes)

    def is_right(self, link: Link) -> bool | None:
        """Tell whether both ends are in one key entity, or None if one is not in the response."""
        if link.mention not in self._in_response or link.antecedent not in self._in_response:
            return None
        mention, antecedent = self.match_of(link.mention), self.match_of(link.antecedent)
        return bool(mention and antecedent and self._first[mention] == self._first[antecedent])

    def had_antecedent(self, mention: Mention) -> bool:
        """Tell whether the key has this mention, and an earlier one of the same entity."""
        match = self.match_of(mention)
        return match is not None and self._first[match] != match
