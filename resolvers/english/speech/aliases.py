"""Names that belong to somebody who is known otherwise, as the answers to them show."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from scorer import Mention

from ..features import FEMALE
from ..names.clustering import Bearer, Naming
from ..ties import ALIAS, Tie
from ..words import family_of
from .conversation import Gap, gap_between
from .layout import Layout
from .turns import Turn

# How often, and for what share of its uses, a name must be said to one person to be hers.
_MIN_VOTES, _MIN_SHARE = 3, 0.6
# A narrator hardly ever uses her own name.
_MAX_NARRATED_SHARE = 0.15


class Aliases:
    """Finds who keeps answering to a name: a narrator, or *Ada* to *Mrs. Berg*.

    Args:
        layout: The document's quotations.
        mention_at: The mention on each head.
        namings: Whose name each name is. A name that proves to be another's gets a new bearer.
        narrator: The narrator's first *I*, and the bearer that stands for her.
    """

    def __init__(
        self,
        layout: Layout,
        mention_at: Mapping[int, Mention],
        namings: dict[Mention, Naming],
        narrator: tuple[Mention, Bearer] | None,
    ) -> None:
        self._layout, self._mention_at, self._namings = layout, mention_at, namings
        self._narrator = narrator[1] if narrator else None
        self._uses: defaultdict[Bearer, list[Mention]] = defaultdict(list)
        for mention, naming in namings.items():
            self._uses[naming.bearer].append(mention)
        if narrator:
            self._uses[narrator[1]].append(narrator[0])

    def ties(self, turns: Sequence[Turn]) -> Iterator[Tie]:
        """Yield a tie from each such name to the one who answers to it."""
        for (bearer, text), votes in self._votes(turns).items():
            ((answerer, count),) = votes.most_common(1)
            if answerer is bearer or count < max(_MIN_VOTES, _MIN_SHARE * votes.total()):
                continue
            uses = [m for m in self._uses[bearer] if text in ("", self._namings[m].text)]
            name = self._namings[uses[0]].name
            if text and name and len(uses) < len(self._uses[bearer]):
                bearer = Bearer([name], text, True, len(uses), bearer.is_listed)
            if self._may_be(bearer, uses, answerer):
                self._namings |= {m: self._namings[m]._replace(bearer=bearer) for m in uses}
                reason = f"{answerer.text} answers {count} times to the name {text or bearer.text}"
                anchor = self._uses[answerer][0]
                yield Tie(uses[0], anchor, ALIAS, reason, count / (votes.total() + 1))

    def _may_be(self, bearer: Bearer, uses: Sequence[Mention], answerer: Bearer) -> bool:
        narrated = sum(not self._layout.is_quoted[mention.start] for mention in uses)
        if answerer is self._narrator and narrated > _MAX_NARRATED_SHARE * len(uses):
            return False
        genders = {bearer.likely_gender, answerer.likely_gender} - {0}
        return len(genders) < 2 and not bearer.is_listed and not bearer.conflict(answerer)

    def _votes(self, turns: Sequence[Turn]) -> dict[tuple[Bearer, str], Counter[Bearer]]:
        """For each name that somebody is addressed by, who speaks just before or after that."""
        votes: defaultdict[tuple[Bearer, str], Counter[Bearer]] = defaultdict(Counter)
        for pair in pairwise(turns):
            if gap_between(self._layout, *pair) != Gap.NONE:
                continue
            for turn, neighbour in pair, pair[::-1]:
                answerer = self._tagged(neighbour)
                if answerer and answerer is not self._tagged(turn):
                    names = ((name.bearer, _own_spelling(name)) for name in self._vocatives(turn))
                    for name in dict.fromkeys(names):
                        votes[name][answerer] += 1
        return votes

    def _tagged(self, turn: Turn) -> Bearer | None:
        if not turn.tag:
            return None
        if family_of(turn.tag.subject) == "I":
            return self._narrator
        mention = self._mention_at.get(turn.tag.subject.position)
        return self._namings[mention].bearer if mention and mention in self._namings else None

    def _vocatives(self, turn: Turn) -> Iterator[Naming]:
        for word in self._layout.spoken_in(turn.pieces):
            mention = self._mention_at.get(word.position)
            if mention and mention in self._namings and self._layout.is_vocative(mention):
                yield self._namings[mention]


def _own_spelling(naming: Naming) -> str:
    """*Miss Berg* is judged apart from her bearer's other names, since any sister is so called."""
    name = naming.name
    return naming.text if name and name.title_gender == FEMALE and len(name.parts) == 1 else ""
