"""One pass over a document's mentions, which joins each to its likeliest entity and says why."""

from collections.abc import Iterable, Sequence

from .. import Decision, Link, Mention, Quotation, Resolution
from ..english.identities import Identities
from ..english.ties import NAME, Tie
from ..neural.features import Array
from .config import Scheme
from .entities import Entity, singletons
from .options import Options
from .reasons import reason_for
from .scene import Scene
from .scored import UNLINKABLE, ScoredMention

# Which of the entities that a mention did not join are reported.
_MIN_RIVAL_PROBABILITY, _MIN_REFUSED_PROBABILITY, _MAX_RIVALS = 0.01, 0.05, 3
# A mention that is tied to an entity brings all of it along, so its link must be this likely.
_MIN_MERGE_PROBABILITY = 0.5


class _Choice:
    """The entities that one mention may join.

    An entity's probability is the sum over its mentions. Those of forbidden entities are removed,
    and the rest are scaled to add up to 1.
    """

    def __init__(
        self, scored: ScoredMention, columns: dict[Entity, list[int]], refusals: dict[Entity, str]
    ) -> None:
        self.scored, self.columns, self.refusals = scored, columns, refusals
        self.probabilities: list[float] = scored.probabilities[0].tolist()
        self.sums = {e: sum(self.probabilities[at] for at in columns[e]) for e in columns}
        allowed = [entity for entity in columns if entity not in refusals]
        self.total = self.probabilities[0] + sum(self.sums[entity] for entity in allowed) or 1.0
        self.no_antecedent = self.probabilities[0] / self.total
        allowed.sort(key=lambda entity: -self.sums[entity])
        # The likeliest first.
        self.chances = {entity: self.sums[entity] / self.total for entity in allowed}

    def likeliest_in(self, entity: Entity) -> tuple[int, Array]:
        """Return the entity's likeliest antecedent, and the features of that pair."""
        best = max(self.columns[entity], key=self.probabilities.__getitem__) - 1
        return self.scored.antecedents[best], self.scored.pair_features[best]

    def ablations(self, entity: Entity) -> list[float]:
        """Return the entity's probability with all pair features, and with some left out."""
        allowed = [0, *(at for other in self.chances for at in self.columns[other])]
        table = self.scored.probabilities
        return list((table[:, self.columns[entity]].sum(1) / table[:, allowed].sum(1)).tolist())

    def rivals(self, *taken: Entity | None) -> dict[Entity, str]:
        """Return the entities worth reporting, each with why it lost. A link shows one at least."""
        others = [entity for entity in self.chances if entity not in taken]
        rivals = {
            entity: f"probability {self.chances[entity]:.2f}"
            for rank, entity in enumerate(others[:_MAX_RIVALS])
            if self.chances[entity] >= _MIN_RIVAL_PROBABILITY or (rank == 0 and taken[0])
        }
        refused = self.refusals.items()
        return rivals | {e: why for e, why in refused if self.sums[e] >= _MIN_REFUSED_PROBABILITY}


class Linker:
    """Makes the ties, and then the network's links in text order.

    In a first pass, the *I* and *you* of quotations take no part, and no reasons are recorded.
    """

    def __init__(
        self,
        mentions: Sequence[ScoredMention],
        identities: Identities,
        ties: Iterable[Tie],
        options: Options,
        is_first_pass: bool = False,
    ) -> None:
        self._mentions, self._identities = mentions, identities
        self._threshold, self._is_first_pass = options.threshold, is_first_pass
        self._index = {scored.mention: index for index, scored in enumerate(mentions)}
        self._skipped = {self._index[m] for m in identities.deferred} if is_first_pass else set()
        self._entity_of = singletons(mentions, identities.bearers, has_genders=options.rules)
        # Only a text with names has characters to keep apart.
        self._scene = (
            Scene(list(self._index), self._entity_of, identities) if identities.namings else None
        )
        self._ties: dict[int, list[Tie]] = {}
        self._links: list[Link] = []
        self._decisions: list[Decision] = []
        self._scores: dict[Mention, float] = {}
        self._sureness = [1.0] * len(mentions)
        for tie in ties:
            self._tie(self._with_networks_say(tie) if tie.rule == NAME else tie)
        for index in range(len(mentions)):
            if index not in self._skipped:
                self._resolve(index)

    def _with_networks_say(self, tie: Tie) -> Tie:
        """Average a name's tie with the network's probability for that bearer's earlier names."""
        scored, bearers = self._mentions[self._index[tie.mention]], self._identities.bearers
        pairs = zip(scored.antecedents, scored.probabilities[0, 1:].tolist(), strict=True)
        bearer = bearers[tie.mention]
        agreed = sum(
            p for at, p in pairs if p and bearers.get(self._mentions[at].mention) is bearer
        )
        return tie._replace(probability=(tie.probability + agreed) / 2)

    def _tie(self, tie: Tie) -> None:
        index, anchor = self._index[tie.mention], self._index[tie.anchor]
        entity, other = self._entity_of[index], self._entity_of[anchor]
        would_join_names = entity is not other and entity.bearers and other.bearers
        if tie.probability < self._threshold or (would_join_names and not tie.joins_names):
            return
        other.has_role |= tie.is_from_speech
        if index != anchor:
            self._ties.setdefault(index, []).append(tie)
            self._merge(entity, other)
            naming = self._identities.namings.get(tie.mention)
            self._sureness[index] = naming.probability if naming else tie.probability

    def _resolve(self, index: int) -> None:
        scored = self._mentions[index]
        # An unlinkable mention matters only for its record, and a first pass keeps none.
        if not self._is_first_pass or scored.probabilities[0, 0] < UNLINKABLE:
            self._join_likeliest(index)
        self._entity_of[index].last_seen = scored.mention.start

    def _join_likeliest(self, index: int) -> None:
        choice = self._choice(index)
        chosen = self._choose(index, choice)
        if not self._is_first_pass:
            self._record(index, choice, chosen)
        if chosen and chosen is not self._entity_of[index]:
            self._doubt(index, choice, chosen)
            self._merge(self._entity_of[index], chosen)

    def _choice(self, index: int) -> _Choice:
        scored, entity = self._mentions[index], self._entity_of[index]
        columns: dict[Entity, list[int]] = {}
        probabilities = scored.probabilities[0].tolist()
        for column, antecedent in enumerate(scored.antecedents, 1):
            if probabilities[column] and antecedent not in self._skipped:
                columns.setdefault(self._entity_of[antecedent], []).append(column)

        refusals = {}
        for other in columns:
            antecedents = [scored.antecedents[at - 1] for at in columns[other]]
            if other is not entity and (refusal := self._refusal(index, other, antecedents)):
                refusals[other] = refusal
        return _Choice(scored, columns, refusals)

    def _refusal(self, index: int, other: Entity, antecedents: Sequence[int]) -> str:
        """Say why the mention may not join the entity of these antecedents, or return ""."""
        mention, entity = self._mentions[index].mention, self._entity_of[index]
        is_equated = bool(entity.bearers and other.bearers) and any(
            self._identities.is_equated(mention, self._mentions[at].mention) for at in antecedents
        )
        conflict = entity.conflict(other, is_equated)
        return conflict or (self._scene.objection(index, other, antecedents) if self._scene else "")

    def _choose(self, index: int, choice: _Choice) -> Entity | None:
        """Return the likeliest entity, if it beats having no antecedent and the mention's ties."""
        best, chance = next(iter(choice.chances.items()), (None, 0.0))
        ties = self._ties.get(index, ())
        if not best or any(tie.is_from_speech for tie in ties):
            return None
        if ties and best is not self._entity_of[index]:
            is_name = self._mentions[index].mention in self._identities.namings
            if chance <= _MIN_MERGE_PROBABILITY or (best.bearers and not is_name):
                return None
        return best if chance > choice.no_antecedent and chance >= self._threshold else None

    def _record(self, index: int, choice: _Choice, chosen: Entity | None) -> None:
        mention, entity = self._mentions[index].mention, self._entity_of[index]
        for tie in self._ties.get(index, ()):
            # Where the network agrees with the rule for names, its reasons say more.
            if tie.rule != NAME or chosen is not entity:
                self._link(Link(mention, tie.anchor, tie.rule, tie.reason), tie.probability)
        if chosen and (chosen is not entity or mention not in self._scores):
            antecedent, features = choice.likeliest_in(chosen)
            reason = reason_for(choice.ablations(chosen), features)
            link = Link(mention, self._mentions[antecedent].mention, *reason)
            self._link(link, choice.chances[chosen])
        rejected = [
            (self._mentions[choice.likeliest_in(rival)[0]].mention, why)
            for rival, why in choice.rivals(chosen, entity).items()
        ]
        note = f"having no antecedent has probability {choice.no_antecedent:.2f}"
        self._decisions.append(Decision(mention, "learned", note, rejected))

    def _link(self, link: Link, probability: float) -> None:
        self._links.append(link)
        self._scores.setdefault(link.mention, round(probability, 4))

    def _doubt(self, index: int, choice: _Choice, chosen: Entity) -> None:
        """Lower the sureness of the side that takes the other's name through this link."""
        entity = self._entity_of[index]
        if entity.times_named > chosen.times_named:
            doubted, factor = chosen, choice.chances[chosen]
        else:
            paths = (
                choice.probabilities[at] * self._sureness[choice.scored.antecedents[at - 1]]
                for at in choice.columns[chosen]
            )
            doubted, factor = entity, sum(paths) / choice.total
        for member in doubted.members:
            self._sureness[member] *= min(factor, 1.0)

    def _merge(self, entity: Entity, other: Entity) -> None:
        if entity is not other:
            smaller, larger = sorted((entity, other), key=lambda side: len(side.members))
            larger.absorb(smaller)
            for member in smaller.members:
                self._entity_of[member] = larger

    def entities(self, keeps_singletons: bool, kept: Iterable[Mention] = ()) -> list[list[Mention]]:
        """Return the entities. A `kept` mention is among them even as an unlikely singleton."""
        needed = {self._entity_of[self._index[mention]] for mention in kept}
        return [
            [self._mentions[index].mention for index in sorted(entity.members)]
            for entity in dict.fromkeys(self._entity_of)
            if len(entity.members) > 1
            or entity in needed
            or (keeps_singletons and self._mentions[entity.members[0]].is_likely)
        ]

    def resolution(self, scheme: Scheme, quotations: Sequence[Quotation] = ()) -> Resolution:
        """Return the entities with their links and reasons, and these quotations."""
        people = (m for quote in quotations for m in (quote.speaker, quote.addressee) if m)
        entities = self.entities(scheme.has_singletons, people)
        sureness = {m: round(self._sureness[self._index[m]], 4) for e in entities for m in e}
        return Resolution(
            entities,
            self._links,
            decisions=[decision for decision in self._decisions if decision.mention in sureness],
            scores=self._scores,
            headless=frozenset() if scheme.has_heads else set(sureness),
            quotations=quotations,
            sureness=sureness,
        )
