"""What names and quoted speech say about who is who, for any resolver to build on.

A resolver first makes the links in `Identities.ties` and its own, but leaves the `deferred`
mentions alone. `Identities.speech` then finds the speakers among its entities, and ties the rest.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from scorer import Document, Mention
from scorer.document import reading_order

from ..contract import CastMember, Quotation
from .names.binding import bind_cast
from .names.clustering import Bearer, cluster_names
from .names.linking import cataphora_ties, is_own_name, name_ties
from .speech.aliases import Aliases
from .speech.attribution import Attribution, attribute, speech_ties
from .speech.characters import Antecedents, Characters
from .speech.layout import Layout
from .speech.turns import turns_of
from .syntax import relation
from .ties import NARRATOR, OWN_NAME, Tie
from .words import by_head, family_of

_NARRATOR_PROBABILITY = 0.98


class Speech(NamedTuple):
    quotations: Sequence[Quotation]
    ties: Sequence[Tie]


class Identities:
    """One document's names and turns of speech.

    Args:
        document: The document, with trees.
        mentions: The mentions that may be names or pronouns.
        cast: The rows of the user's cast table, which overrule the rules for names.
        names: Whether to cluster names. The cast binds in either case.
        speech: Whether to look for quotations and a narrator.

    Attributes:
        namings: Whose name each name is.
        bearers: The bearer of each name. The narrator's *I* counts as a name.
        ties: The links that follow from names and from a first-person narrator.
        deferred: Each *I* and *you* within a quotation.
    """

    def __init__(
        self,
        document: Document,
        mentions: Iterable[Mention],
        cast: Sequence[CastMember] = (),
        names: bool = True,
        speech: bool = True,
    ) -> None:
        mentions = sorted(mentions, key=reading_order)
        self.document, self._mention_at = document, by_head(mentions)
        self.namings = cluster_names(document, mentions) if names else {}
        if cast:
            self.namings = bind_cast(document, mentions, self.namings, cast)
        self.turns = turns_of(self.layout) if speech else []
        pieces = (piece for turn in self.turns for piece in turn.pieces)
        self.deferred = {
            self._mention_at[word.position]
            for piece in pieces
            for word in document.words[piece.start : piece.end]
            if word.position in self._mention_at and family_of(word) in ("I", "you")
        }
        self.ties = list(self._narrator_ties()) if speech else []
        narrator = self._narrator()
        if self.turns:
            aliases = Aliases(self.layout, self._mention_at, self.namings, narrator)
            self.ties += aliases.ties(self.turns)
        self.ties += name_ties(self.namings)
        self.bearers = dict([narrator] if narrator else [])
        self.bearers |= {mention: naming.bearer for mention, naming in self.namings.items()}
        self.ties += cataphora_ties(document, self._mention_at, self.namings, self._first_names)

    def _narrator(self) -> tuple[Mention, Bearer] | None:
        """The narrator's first *I*, which is kept from other people as a name is."""
        if not self.ties:
            return None
        return self.ties[0].anchor, Bearer([], "the narrator", count=len(self.ties))

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.document)

    def owner_of(self, mention: Mention) -> Mention | None:
        """Return the possessor within a mention, such as *her* in *her mother*."""
        children = self.document.children[int(mention.head)]
        owners = (word.position for word in children if word.deprel == "nmod:poss")
        return self._mention_at.get(next(owners, -1))

    def is_equated(self, mention: Mention, other: Mention) -> bool:
        """Return whether a new name is in apposition to the other mention, or predicated of it.

        Between two names that are both known, such a relation is usually a wrong parse.
        """
        heads = [self.document.head_of(side) for side in (mention, other)]
        is_related = any(
            head.parent == above.position and relation(head) in ("appos", "nsubj")
            for head, above in (heads, heads[::-1])
        )
        return is_related and not self._first_names.isdisjoint((mention, other))

    @cached_property
    def _first_names(self) -> set[Mention]:
        return set({bearer: mention for mention, bearer in reversed(self.bearers.items())}.values())

    def _narrator_ties(self) -> Iterator[Tie]:
        """Outside quotations, and where the file names no speakers, *I* is the narrator."""
        document, latest = self.document, None
        for position, mention in self._mention_at.items():
            word = document.words[position]
            if self.layout.is_quoted[position] or document.sentences[word.sentence].speaker:
                continue
            if family_of(word) == "I" and len(mention.nodes) == 1:
                if latest:
                    reason = "both are the 'I' of the narrator"
                    yield Tie(mention, latest, NARRATOR, reason, _NARRATOR_PROBABILITY)
                latest = mention
            elif latest and mention in self.namings and is_own_name(document, word):
                if latest in self.namings:
                    # The user's cast has settled who the narrator is.
                    continue
                reason = "the narrator gives this as his or her own name"
                yield Tie(mention, latest, OWN_NAME, reason, _NARRATOR_PROBABILITY)

    def speech(self, entities: Collection[Collection[Mention]], antecedents: Antecedents) -> Speech:
        """Find who speaks each quotation, and the ties that follow.

        Args:
            entities: The resolver's entities so far, with the deferred mentions as singletons.
            antecedents: The resolver's probabilities, for as many mentions as it has them.
        """
        if not self.turns:
            return Speech([], [])
        characters = Characters(self.layout, entities, self.namings, antecedents)
        attributions = attribute(self.layout, self.turns, characters)
        quotations = [quotation for turn in attributions for quotation in _quotations(turn)]
        return Speech(quotations, list(speech_ties(self.layout, attributions, characters)))


def _quotations(attribution: Attribution) -> Iterator[Quotation]:
    turn, speaker, addressee = attribution
    for start, end, _ in turn.pieces:
        listener = addressee.character.anchor if addressee else None
        if speaker:
            probability = round(speaker.probability, 4)
            yield Quotation(
                start, end, speaker.character.anchor, listener, speaker.reason, probability
            )
        else:
            yield Quotation(start, end, None, listener, "nobody on the scene fits")
