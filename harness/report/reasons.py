"""What a system recorded about each mention: its link, and the candidates that lost."""

from collections.abc import Container, Mapping, Sequence
from typing import Any, NamedTuple

from resolvers import Decision, Link
from scorer import Mention

from ..analysis.places import short_text
from ..plugins.output import Output

# A rule may reject hundreds of candidates, and only `explain` lists them all.
_MAX_RIVALS = 3
_PROBABILITY_DIGITS = 3


class Rival(NamedTuple):
    """A candidate antecedent that lost, by its words, since the output may leave it out."""

    start: int
    end: int
    rule: str
    why: str


class Reason(NamedTuple):
    # None if the system made no link from the mention.
    antecedent: Mention | None
    rule: str
    evidence: str
    probability: float | None
    rivals: Sequence[Rival]
    # Without an antecedent, the first link that leads to the mention instead.
    joined_by: Link | None = None


class Reasons:
    """The links and decisions of one output. `mentions` are those in its entities."""

    def __init__(self, output: Output, mentions: Container[Mention]) -> None:
        self._output = output
        self.links = {m: link for m, link in output.links.items() if link.antecedent in mentions}
        outward = (link for link in reversed(output.all_links) if link.mention in mentions)
        self._links_to = {link.antecedent: link for link in outward}
        self._decisions: dict[Mention, list[Decision]] = {}
        for decision in output.resolution.decisions if output.resolution else ():
            self._decisions.setdefault(decision.mention, []).append(decision)
        as_made = output.resolution.links if output.resolution else ()
        self._first_antecedents = {link.mention: link.antecedent for link in reversed(as_made)}

    def of(self, mention: Mention) -> Reason:
        rivals = [self.rival(mention, lost) for lost in list(self.rejected(mention))[:_MAX_RIVALS]]
        if not (link := self.links.get(mention)):
            return Reason(None, "", self._notes(mention), None, rivals, self._links_to.get(mention))
        evidence = self._output.evidence[mention]
        if (hidden := self._first_antecedents[mention]) != link.antecedent:
            words = short_text(self._output.document, hidden)
            evidence += f" (the link is to “{words}”, which passes it on)"
        return Reason(
            link.antecedent, link.rule, evidence, self._output.probability(mention), rivals
        )

    def rejected(self, mention: Mention) -> dict[Mention, tuple[str, object]]:
        """Map the candidates that lost to the rule and its reason. The deciding rule's lead."""
        link, rejected = self.links.get(mention), dict[Mention, tuple[str, object]]()
        decisions = self._decisions.get(mention, [])
        for decision in sorted(decisions, key=lambda d: not link or d.rule != link.rule):
            for candidate, why in decision.rejected:
                if not link or candidate != link.antecedent:
                    rejected.setdefault(candidate, (decision.rule, why))
        return rejected

    def rival(self, mention: Mention, candidate: Mention) -> Rival:
        rule, why = self.rejected(mention)[candidate]
        return Rival(candidate.start, candidate.end, rule, self._output.describe(why))

    def _notes(self, mention: Mention) -> str:
        notes = (self._output.describe(d.note) for d in self._decisions.get(mention, ()))
        return "; ".join(dict.fromkeys(filter(None, notes)))


def rows_of(numbers: Mapping[Mention, int], reasons: Mapping[Mention, Reason]) -> list[list[Any]]:
    """Return a row for each mention: start, end and entity, then the fields of its reason."""
    index = {mention: i for i, mention in enumerate(numbers)}
    rows = []
    for mention, number in numbers.items():
        rows.append(row := list[Any]((mention.start, mention.end, number)))
        if (reason := reasons.get(mention)) and any(reason):
            antecedent, rule, evidence, probability, rivals, joined_by = reason
            row += antecedent and index[antecedent], rule, evidence, rounded(probability), rivals
            row += [index[joined_by.mention], joined_by.rule] if joined_by else []
    return rows


def rounded(probability: float | None) -> float | None:
    return None if probability is None else round(float(probability), _PROBABILITY_DIGITS)
