"""Names that belong to a character who is known otherwise, as dialogue shows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..names.clustering import Bearer
from ..ties import ALIAS, Tie
from .characters import Character, Characters
from .conversation import Gap, gap_between
from .cues import Cue, local_cues
from .turns import Layout, Turn

# How often, and for what share of its uses, a name must be said to one character to be hers.
_MIN_VOTES, _MIN_SHARE = 3, 0.6
# A narrator hardly ever uses her own name.
_MAX_NARRATED_SHARE = 0.15


def alias_ties(layout: Layout, turns: Sequence[Turn], characters: Characters) -> Iterator[Tie]:
    """Tie a name to the character who keeps answering to it, such as a narrator."""
    bearers: defaultdict[Character, set[Bearer]] = defaultdict(set)
    narrated: defaultdict[Character, list[bool]] = defaultdict(list)
    for mention, naming in characters.namings.items():
        if character := characters.of.get(mention):
            bearers[character].add(naming.bearer)
            narrated[character].append(not layout.is_quoted[mention.start])
    for addressed, votes in _votes(layout, turns, characters).items():
        ((answerer, count),) = votes.most_common(1)
        if answerer is addressed or count < max(_MIN_VOTES, _MIN_SHARE * votes.total()):
            continue
        is_narrated = sum(narrated[addressed]) > _MAX_NARRATED_SHARE * len(narrated[addressed])
        genders = {addressed.gender, answerer.gender} - {0}
        conflicts = (a.conflict(b) for a in bearers[addressed] for b in bearers[answerer])
        if not (answerer.is_narrator and is_narrated) and len(genders) < 2 and not any(conflicts):
            reason = f"{answerer.text} answers to the name {addressed.text} {count} times"
            probability = count / (votes.total() + 1)
            yield Tie(addressed.anchor, answerer.anchor, ALIAS, reason, probability)


def _votes(
    layout: Layout, turns: Sequence[Turn], characters: Characters
) -> dict[Character, Counter[Character]]:
    """For each character who is addressed by name, who speaks just before or after that."""
    votes: defaultdict[Character, Counter[Character]] = defaultdict(Counter)
    cues = [local_cues(layout, turn, characters) for turn in turns]
    for (turn, first), (reply, second) in pairwise(zip(turns, cues, strict=True)):
        if gap_between(layout, turn, reply) != Gap.NONE:
            continue
        for addressing, neighbour in (first, second), (second, first):
            for addressed in addressing[Cue.VOCATIVE]:
                others = neighbour[Cue.TAG_NAME].keys() - addressing[Cue.TAG_NAME].keys()
                votes[addressed].update(c for c in neighbour[Cue.TAG_NAME] if c in others)
    return {addressed: counts for addressed, counts in votes.items() if counts}
