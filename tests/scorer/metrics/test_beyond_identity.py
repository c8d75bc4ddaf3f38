"""Slow, obvious versions of the metrics beyond identity, on seeded random documents."""

import random
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

import pytest

import scorer
from scorer.document import BRIDGE, SPLIT_ANTECEDENT, Annotation, Document, EntityLink

WORDS = 11


class Side(NamedTuple):
    """One file's annotation. Each mention is one word."""

    entity_of: dict
    parts: dict
    bridges: dict
    non_referring: set


def random_side(rng, like=None):
    entity_of = {word: rng.randrange(5) for word in range(WORDS) if rng.random() < 0.8}
    if like:
        kept = {word: entity for word, entity in like.entity_of.items() if rng.random() < 0.7}
        entity_of |= kept
    ids, words = sorted(set(entity_of.values())), sorted(entity_of)
    # Members have lower ids than their group, so groups nest but form no cycle.
    parts = {e: rng.sample(ids[:n], 2) for n, e in enumerate(ids) if n > 1 and rng.random() < 0.6}
    bridges = {word: rng.choice(words) for word in words if rng.random() < 0.5}
    spare = {word for word in range(WORDS) if word not in entity_of and rng.random() < 0.7}
    return Side(entity_of, parts, bridges, spare)


def document(side):
    name = {word: f"e{entity}" for word, entity in side.entity_of.items()}
    links = [
        EntityLink(SPLIT_ANTECEDENT, f"e{member}", f"e{group}")
        for group, members in side.parts.items()
        for member in members
    ]
    links += [
        EntityLink(BRIDGE, name[b], name[a], "", 0, (b,), (a,)) for a, b in side.bridges.items()
    ]
    return Document(
        "d",
        ["w"] * WORDS,
        annotations=[Annotation(name[word], (word,), None, 1) for word in sorted(name)],
        entity_links=links,
        non_referring=[Annotation(f"n{word}", (word,), None, 1) for word in side.non_referring],
    )


def entities(side):
    """Sets of elements. An element is a word, or the frozen set of an entity's members."""

    def words(entity):
        return frozenset(word for word, found in side.entity_of.items() if found == entity)

    def leaves(entity):
        if entity not in side.parts:
            return frozenset([words(entity)])
        return frozenset().union(*map(leaves, side.parts[entity]))

    merged = {}
    for entity in set(side.entity_of.values()):
        members = {leaves(entity)} if entity in side.parts else set()
        merged.setdefault(next(iter(members), entity), set()).update(words(entity), members)
    return list(merged.values())


def shared(entity, other, paired):
    """The weight of each of an entity's elements that the other entity has too."""
    return [1 for e in entity & other if isinstance(e, int)] + [
        weight for (mine, theirs), weight in paired.items() if mine in entity and theirs in other
    ]


def muc(side, other, paired, inner):
    found = total = 0
    for entity in side:
        if inner and len(entity) == 1:
            found, total = found + (entity in other), total + 1
            continue
        total += len(entity) - 1
        for weights in (shared(entity, theirs, paired) for theirs in other):
            # The first of the shared elements is a mention, unless the set is the only one.
            found += sum(weights[1:])
    return Fraction(found) / total if total else 0


def bcub(side, other, paired, _):
    found = sum(Fraction(sum(shared(a, b, paired)) ** 2) / len(a) for a in side for b in other)
    return found / sum(map(len, side))


def lea(side, other, paired, _):
    found = Fraction(0)
    for entity in side:
        pairs = (pair for b in other for pair in combinations(shared(entity, b, paired), 2))
        links = Fraction(sum(x * y for x, y in pairs))
        if len(entity) == 1:
            found += entity in other
        else:
            found += len(entity) * links / len(list(combinations(entity, 2)))
    return found / sum(map(len, side))


def matchings(first, second):
    if len(first) <= len(second):
        return [list(zip(first, p, strict=True)) for p in permutations(second, len(first))]
    return [[(a, b) for b, a in matching] for matching in matchings(second, first)]


def ceafm(side, other, paired, _):
    best = max(sum(sum(shared(a, b, paired)) for a, b in m) for m in matchings(side, other))
    return Fraction(best) / sum(map(len, side))


def ceafe(side, other, paired, _):
    def similarity(a, b):
        return Fraction(2 * sum(shared(a, b, paired))) / (len(a) + len(b))

    return max(sum(similarity(a, b) for a, b in m) for m in matchings(side, other)) / len(side)


def possible_scores(metric, key, response):
    """The recall and precision under each best pairing of the sets. Several may tie."""

    @cache
    def inner(a, b):
        return metric(list(a), list(b), {}, True)

    def f1(a, b):
        return 2 * inner(a, b) * inner(b, a) / (inner(a, b) + inner(b, a) or 1)

    weight = f1 if metric in (ceafe, ceafm) else inner
    sets = (
        [e for entity in side for e in entity if not isinstance(e, int)] for side in (key, response)
    )
    options = matchings(*sets)
    best = max(sum(f1(*pair) for pair in option) for option in options)
    for option in options:
        if sum(f1(*pair) for pair in option) == best:
            recall = metric(key, response, {(a, b): weight(a, b) for a, b in option}, False)
            precision = metric(response, key, {(b, a): weight(b, a) for a, b in option}, False)
            yield float(recall), float(precision)


@cache
def random_pair(seed):
    rng = random.Random(seed)
    key = random_side(rng)
    response = random_side(rng, like=key)
    options = {"match": "exact", "split_antecedents": True}
    return key, response, scorer.score(document(key), document(response), **options)


@pytest.mark.parametrize("metric", [muc, bcub, lea, ceafm, ceafe])
def test_split_antecedents(metric):
    for seed in range(120):
        key, response, result = random_pair(seed)
        found = pytest.approx(result.metrics[metric.__name__][:2], abs=1e-9)
        assert found in list(possible_scores(metric, entities(key), entities(response))), seed


def test_bridging_and_non_referring():
    for seed in range(120):
        key, response, result = random_pair(seed)
        both = [(key.bridges[a], response.bridges[a]) for a in key.bridges if a in response.bridges]
        bridges = len(key.bridges), len(response.bridges)
        spans = key.non_referring, response.non_referring
        in_one_entity = sum(any({a, b} <= entity for entity in entities(key)) for a, b in both)
        expected = {
            "bridging_anaphors": (len(both), *bridges),
            "bridging_mentions": (sum(a == b for a, b in both), *bridges),
            "bridging_entities": (in_one_entity, *bridges),
            "non_referring": (len(spans[0] & spans[1]), *map(len, spans)),
        }
        for metric, (hits, in_key, in_response) in expected.items():
            assert result.documents[0].counts[metric] == (hits, in_key, hits, in_response), seed
            assert (metric in result.metrics) == (in_key > 0)
