"""Passes for third-person pronouns and bare demonstratives."""

from collections.abc import Iterator, Sequence

from .. import Evidence
from ..english import features, syntax
from ..english.features import FEMALE, INANIMATE, MALE, NUMBER, PERSON, THIRD_PERSON, disagreement
from ..english.phrases import Phrase
from ..english.syntax import ancestors, clause_of, dependent, dependents, parent, relation
from ..english.word_lists import words
from .constraints import COLLECTIVES
from .discourse import Discourse, Entity, Rejected
from .pronoun_ranking import rank
from .pronoun_scoring import MIN_POINTS

# Only very long sentences reach this. With it, a text without sentence breaks takes linear time.
_MAX_CANDIDATES = 100
_ARGUMENTS = ("nsubj", "obj", "iobj", "obl")
_QUANTIFIERS = words("no each every nobody nothing none")
# After these, a plain pronoun may refer to its own clause's subject: *She had a dog with her*.
_PLACE_PREPOSITIONS = words("with around behind before beside near")


def pronoun(discourse: Discourse) -> None:
    """Link a third-person pronoun to the best candidate that agrees: *Ada* left. *She* was late."""
    for index, _ in _unresolved_pronouns(discourse):
        _resolve(discourse, index, discourse.options.window)


def demonstrative(discourse: Discourse) -> None:
    """Link a bare *these*, *those* or *both* to a plural: She sold *two boats*. *Both* leaked."""
    for index, phrase in enumerate(discourse.phrases):
        if phrase.text in ("these", "those", "both") and discourse.is_singleton(phrase):
            _resolve(discourse, index, window=min(1, discourse.options.window))


def cataphora(discourse: Discourse) -> None:
    """Link a possessive in an opening adjunct to the main subject: In *her* diary, *Ada* agrees."""
    document = discourse.document
    for _, phrase in _unresolved_pronouns(discourse):
        if not phrase.is_possessive:
            continue
        for word in ancestors(document, phrase.head):
            verb = parent(document, word)
            if verb and relation(word) in ("advcl", "obl") and word.position < verb.position:
                subject = discourse.largest_phrase(dependent(document, verb, "nsubj"))
                if subject and subject.is_nominal and subject.start > phrase.start:
                    if not discourse.disagreement(phrase, subject):
                        discourse.link(phrase, subject, "it is in an adjunct before that subject")
                    break


def _unresolved_pronouns(discourse: Discourse) -> Iterator[tuple[int, Phrase]]:
    """Yield the third-person pronouns that need an antecedent, with their indexes in `phrases`."""
    settled = discourse.linked, discourse.nonreferential, discourse.hidden
    for index, phrase in enumerate(discourse.phrases):
        if phrase.family in THIRD_PERSON and not any(phrase in group for group in settled):
            yield index, phrase


def _resolve(discourse: Discourse, index: int, window: int) -> None:
    """Filter and rank the mentions of the last `window` sentences, and link to the best."""
    phrase, options = discourse.phrases[index], discourse.options
    recent = _recent_mentions(discourse, index, window)
    barred = _coarguments(discourse, phrase)
    objections = {other: _objection(discourse, phrase, other, barred) for other in recent}
    compatible = [other for other in recent if not objections[other]]
    agreement = ""
    if not compatible and phrase.family == "they" and options.notional_they:
        compatible = [
            other
            for other in recent
            if other.category in COLLECTIVES
            and discourse.entity(other) not in barred
            and not discourse.contradiction(phrase, other)
        ]
        agreement = "a collective, since no plural is near"
    ranking = rank(discourse, phrase, compatible, recent)
    filtered: Rejected = [(p.mention, why) for p, why in objections.items() if p not in compatible]
    if not ranking:
        discourse.note(phrase, Evidence("nothing agrees within a window of {}", window), filtered)
        return
    best, *others = ranking
    if best.cues and best.points < MIN_POINTS:
        template = "the best candidate has {} points, and {} are needed"
        too_weak = [(c.phrase.mention, Evidence("too few points: {}", c)) for c in ranking]
        discourse.note(phrase, Evidence(template, best.points, MIN_POINTS), [*too_weak, *filtered])
        return
    evidence = Evidence(
        "number {} of {} candidates by nearness, and first of {} in the order '{}'; {}; agrees: {}"
        + ("; its entity's points: {}" if best.cues else ""),
        *(recent.index(best.phrase) + 1, len(recent), len(ranking), options.order),
        phrase.describe_distance(best.phrase),
        agreement or _describe_agreement(discourse, phrase, best.phrase),
        best,
    )
    discourse.link(phrase, best.phrase, evidence)
    template = "outranked, with {}" if best.cues else "it comes later in order"
    outranked = [(other.phrase.mention, Evidence(template, other)) for other in others]
    if outranked or filtered:
        discourse.note(phrase, "", [*outranked, *filtered])


def _describe_agreement(discourse: Discourse, phrase: Phrase, antecedent: Phrase) -> str:
    """List the features shared with the antecedent, then those shared only with its entity."""
    shared = features.shared_features(phrase.features, antecedent.features)
    if pooled := phrase.features & discourse.entity(antecedent).features & ~antecedent.features:
        return f"{shared}, and by its entity's other mentions {', '.join(features.names(pooled))}"
    return shared


def _recent_mentions(discourse: Discourse, index: int, window: int) -> list[Phrase]:
    """Return the earlier mentions of other entities within the window, nearest first."""
    phrase = discourse.phrases[index]
    entity = discourse.entity(phrase)
    recent = (
        other
        for other in discourse.phrases[max(0, index - _MAX_CANDIDATES) : index]
        if phrase.sentence - other.sentence <= window
        and other.head.position < phrase.head.position
        and other not in discourse.hidden
        and discourse.entity(other) is not entity
    )
    return sorted(recent, key=lambda other: -other.head.position)


def _coarguments(discourse: Discourse, phrase: Phrase) -> list[Entity]:
    """Return the entities that only a reflexive could refer to here (binding principle B)."""
    document = discourse.document
    predicate = parent(document, phrase.head)
    is_reflexive = phrase.pronoun and phrase.pronoun.reflexive
    if not predicate or phrase.role not in _ARGUMENTS or is_reflexive:
        return []
    if any(case.lemma in _PLACE_PREPOSITIONS for case in dependents(document, phrase.head, "case")):
        return []
    arguments = dependents(document, predicate, *_ARGUMENTS)
    shares_subject = relation(predicate) in ("conj", "xcomp")
    if shares_subject and (subject := syntax.subject_of(document, predicate)):
        arguments.append(subject)
    others = map(discourse.largest_phrase, arguments)
    return [discourse.entity(other) for other in others if other and other is not phrase]


def _objection(
    discourse: Discourse, phrase: Phrase, other: Phrase, barred: Sequence[Entity]
) -> str:
    """Say why another mention cannot be the pronoun's antecedent, or return "" if it can."""
    document, entity = discourse.document, discourse.entity(other)
    # An entity's pooled features can include both numbers, so the mention itself must agree too.
    if reason := (
        disagreement(phrase.features & (NUMBER | PERSON), other.features)
        or disagreement(phrase.features, entity.features)
        or discourse.contradiction(phrase, other)
    ):
        return reason
    if phrase.features & INANIMATE and entity.features & (MALE | FEMALE):
        return "its entity has a gender"
    if entity in barred:
        return "its entity is an argument of the same predicate"
    # A possessive in a relative clause is allowed: *a man who sold his boat*.
    if other.contains(phrase) and not (
        phrase.is_possessive and clause_of(document, phrase.head) != clause_of(document, other.head)
    ):
        return "it contains the pronoun"
    if other in discourse.nonreferential:
        return "it refers to no thing"
    is_quantified = document.forms[other.start].lower() in _QUANTIFIERS
    if discourse.options.ban_quantified and is_quantified and other.sentence != phrase.sentence:
        return "it is quantified, and in another sentence"
    return ""
