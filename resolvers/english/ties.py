"""Links that are fixed before a resolver makes its own."""

from typing import NamedTuple

from scorer import Mention

# The rules that make ties, as links name them.
NAME, CAST, ALIAS, OWN_NAME, CATAPHORA = "name", "cast", "alias", "own name", "cataphora"
NARRATOR, SPEAKER, ADDRESSEE = "narrator", "speaker", "addressee"


class Tie(NamedTuple):
    """A mention that is known to corefer with an anchor, which may come before or after it."""

    mention: Mention
    anchor: Mention
    rule: str
    reason: str
    probability: float

    @property
    def joins_names(self) -> bool:
        """Whether it may join two named entities. No tie of a pronoun may."""
        return self.rule in (NAME, CAST, ALIAS, OWN_NAME)

    @property
    def is_from_speech(self) -> bool:
        return self.rule in (SPEAKER, ADDRESSEE)
