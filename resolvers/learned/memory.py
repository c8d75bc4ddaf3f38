"""Which mentions of a long document stay candidate antecedents for its later segments."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log2

from .config import ModelConfig
from .scored import ScoredMention


@dataclass(eq=False)
class _Chain:
    """Mentions that the network links, as indices."""

    first: int
    last: int
    size: int = 0
    latest_name: int | None = None


class Memory:
    """Follows each mention's likeliest link, to tell which entities matter most."""

    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        self.mentions: list[ScoredMention] = []
        self._chain_of: list[_Chain] = []

    def add(self, scored: ScoredMention) -> None:
        index = len(self.mentions)
        no_antecedent, *probabilities = scored.probabilities[0].tolist()
        sums = Counter({_Chain(index, index): no_antecedent})
        for antecedent, probability in zip(scored.antecedents, probabilities, strict=True):
            if probability:
                sums[self._chain_of[antecedent]] += probability
        chain = max(sums, key=sums.__getitem__)
        chain.last, chain.size = index, chain.size + 1
        if scored.is_name:
            chain.latest_name = index
        self.mentions.append(scored)
        self._chain_of.append(chain)

    def worth_keeping(self, indices: Sequence[int]) -> list[bool]:
        """Choose which of these mentions stay candidate antecedents for the next segment.

        The latest all stay. An older entity keeps its first mention, its last and its latest name,
        while there is room. Recent, named and large entities come first.
        """
        config = self._config

        def priority(chain: _Chain) -> float:
            bonus = config.size_bonus * log2(chain.size)
            bonus += config.name_bonus * (chain.latest_name is not None)
            return self.mentions[chain.last].mention.start + bonus

        recent = config.recent_candidates
        kept: set[int | None] = set(indices[-recent:])
        older = (self._chain_of[at] for at in indices[:-recent] if self.mentions[at].is_likely)
        for chain in sorted(dict.fromkeys(older), key=priority, reverse=True):
            if len(kept) < recent + config.older_candidates:
                kept |= {chain.first, chain.latest_name, chain.last} - {None}
        return [index in kept for index in indices]
