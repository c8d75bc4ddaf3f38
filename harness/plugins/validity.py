"""Checking a resolver's result against the contract."""

from collections.abc import Collection, Mapping, Set
from itertools import chain, pairwise
from numbers import Real

from resolvers import Decision, Link, Mention, Quotation, Resolution


def contract_violation(resolution: object, size: int, supplied: Set[Mention]) -> str | None:
    """Describe the first fault in a result for `size` words and the `supplied` mentions, if any."""
    if not isinstance(resolution, Resolution):
        return f"it returned {type(resolution).__name__}, not a Resolution"
    parts = resolution.entities, resolution.links, resolution.hidden, resolution.decisions
    if not all(isinstance(part, Collection) for part in (*parts, resolution.quotations)):
        return (
            "entities, links, hidden, decisions and quotations must be lists or other collections"
        )
    entity_of: dict[Mention, int] = {}
    spans: set[object] = set()
    for number, entity in enumerate(resolution.entities):
        if isinstance(entity, Mention) or not isinstance(entity, Collection) or not entity:
            return f"entity {number + 1} is not a collection of one or more mentions"
        for mention in entity:
            if fault := _fault_of_mention(mention, size, supplied, spans):
                return fault
            spans.add(mention.nodes)
            entity_of[mention] = number
    for link in resolution.links:
        if not isinstance(link, Link) or not isinstance(link.rule, str):
            return f"{link!r} is not a Link with a string for its rule"
        if entity_of.get(link.mention, -1) != entity_of.get(link.antecedent, -2):
            return f"the link from {link.mention!r} does not stay within one entity"
    if not all(isinstance(decision, Decision) for decision in resolution.decisions):
        return "each of its decisions must be a Decision"
    return (
        _fault_of_probabilities(resolution.scores, "scores", "score", entity_of)
        or _fault_of_probabilities(resolution.sureness, "sureness", "sureness", entity_of)
        or _fault_of_types(resolution.types, entity_of)
        or _fault_of_quotations(resolution.quotations, size, entity_of)
        or _fault_beyond_identity(resolution, size, entity_of)
    )


def _fault_of_probabilities(
    values: object, field: str, noun: str, mentions: Collection[Mention]
) -> str | None:
    if not isinstance(values, Mapping):
        return f"{field} must map mentions to probabilities"
    for mention, value in values.items():
        if mention not in mentions:
            return f"{mention!r} has a {noun}, but is in no entity"
        if not _is_probability(value):
            return f"the {noun} {value!r} of {mention!r} is not a number from 0 to 1"
    return None


def _fault_of_types(types: object, mentions: Collection[Mention]) -> str | None:
    if not isinstance(types, Mapping):
        return "types must map mentions to the names of types"
    for mention, kind in types.items():
        if mention not in mentions:
            return f"{mention!r} has a type, but is in no entity"
        if not (isinstance(kind, str) and kind):
            return f"the type {kind!r} of {mention!r} is not a name"
    return None


def _fault_of_quotations(
    quotations: Collection[object], size: int, mentions: Collection[Mention]
) -> str | None:
    latest_start = 0
    for number, quotation in enumerate(quotations, 1):
        if not isinstance(quotation, Quotation):
            return f"{quotation!r} is not a Quotation"
        start, end, speaker, addressee, _, probability = quotation
        if not (type(start) is type(end) is int and 0 <= start < end <= size):
            return f"quotation {number} needs a start and a later end within the {size} words"
        if start < latest_start:
            return f"quotation {number} is not in text order"
        for person in speaker, addressee:
            is_mention = isinstance(person, Mention) and isinstance(person.nodes, tuple)
            if person is not None and not (is_mention and person in mentions):
                return f"quotation {number} names {person!r}, which is in no entity"
        if probability is not None and not _is_probability(probability):
            return f"the probability of quotation {number} is not a number from 0 to 1"
        latest_start = start
    return None


def _is_probability(value: object) -> bool:
    return isinstance(value, Real) and 0 <= float(value) <= 1


def _fault_beyond_identity(
    resolution: Resolution, size: int, entity_of: Mapping[Mention, int]
) -> str | None:
    links = resolution.bridges, resolution.split_antecedents
    parts = *links, resolution.non_referring, resolution.deixis
    if not all(isinstance(part, Collection) for part in parts):
        return "bridges, split_antecedents, non_referring and deixis must be collections"
    for link in chain(*links):
        if not isinstance(link, Link) or not isinstance(link.rule, str):
            return f"{link!r} is not a Link with a string for its rule"
        if link.mention not in entity_of or link.antecedent not in entity_of:
            return f"the bridge or split antecedent of {link.mention!r} has a mention in no entity"
    if not all(isinstance(entity, Collection) and entity for entity in resolution.deixis):
        return "each entity of deixis must be a collection of one or more mentions"
    # The spans that are taken: a mention of deixis may be in an ordinary entity too.
    referring = {mention.nodes for mention in entity_of} if resolution.non_referring else set()
    for mentions, spans in (
        (resolution.non_referring, referring),
        (chain(*resolution.deixis), set()),
    ):
        for mention in mentions:
            if fault := _fault_of_mention(mention, size, frozenset(), spans):
                return fault
            spans.add(mention.nodes)
    return None


def _fault_of_mention(
    mention: object, size: int, supplied: Set[Mention], spans: Set[object]
) -> str | None:
    if not isinstance(mention, Mention) or not isinstance(mention.nodes, tuple):
        return f"{mention!r} is not a Mention with a tuple of nodes"
    if mention not in supplied and not _is_valid(mention, size):
        return f"{mention!r} needs rising word positions under {size}, its head among them"
    return f"the span of {mention!r} is given twice" if mention.nodes in spans else None


def _is_valid(mention: Mention, size: int) -> bool:
    nodes = mention.nodes
    return (
        all(type(node) is int for node in (*nodes, mention.head))
        and mention.head in nodes
        and nodes[0] >= 0
        and nodes[-1] < size
        and all(a < b for a, b in pairwise(nodes))
    )
