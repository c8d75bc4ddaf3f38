"""Features of a mention and a possible antecedent: the networks' input, and a link's reasons.

The functions take records from `mention_features`: `a` is the mentions, [m, 1], and `b` is each
one's possible antecedents, [m, k]. They return [m, k].
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..english.features import ANIMACY, GENDER, NUMBER
from ..neural.features import Array
from .config import ModelConfig
from .rule_features import PASSES

Compare = Callable[[Array, Array], Array]
COARSE_FEATURES = 5


class PairFeature(NamedTuple):
    # Reasons measure the effect of one group of features at a time.
    group: str
    # Gives 0 if the feature does not apply, and otherwise the number of a description, from 1.
    compare: Compare
    # Each value in words. An empty one is left out of reasons.
    descriptions: Sequence[str]


def _match(x: Array, y: Array) -> Array:
    """Test whether two values are known and equal."""
    matches: Array = (x == y) & (x != 0)
    return matches


def _first_true(*conditions: Array) -> Array:
    """Return the number of the first condition that holds, from 1, or 0 if none does."""
    return np.select(conditions, range(1, len(conditions) + 1))


def _same(field: str, antecedent_field: str | None = None) -> Compare:
    return lambda a, b: _match(a[field], b[antecedent_field or field])


def _agreement(field: str) -> Compare:
    """Give 1 if the values are equal, 2 if they differ, and 0 if either is unknown."""
    return lambda a, b: _first_true(_match(a[field], b[field]), (a[field] != 0) & (b[field] != 0))


def _entity_agreement(dimension: int) -> Compare:
    """Like `_agreement`, for the sieve's entities, which can have several values at once."""

    def compare(a: Array, b: Array) -> Array:
        x, y = a["sieve_agreement"] & dimension, b["sieve_agreement"] & dimension
        return _first_true((x & y) != 0, (x != 0) & (y != 0))

    return compare


def _distance(field: str, upper_bounds: Sequence[int]) -> Compare:
    return lambda a, b: 1 + np.searchsorted(upper_bounds, a[field] - b[field])


def _nesting(a: Array, b: Array) -> Array:
    is_inside = (b["start"] <= a["start"]) & (a["end"] <= b["end"])
    is_around = (a["start"] <= b["start"]) & (b["end"] <= a["end"])
    return _first_true(is_inside, is_around, a["start"] - b["end"] <= 1)


def _quotations(a: Array, b: Array) -> Array:
    x, y = a["quotation"], b["quotation"]
    both = (x > 0) & (y > 0)
    return _first_true(*(both & (x - y == back) for back in (0, 1, 2)), both, x > 0, y > 0)


def _turns(a: Array, b: Array) -> Array:
    """Compare the speakers and addressees that the sieve found for quotations."""
    answers = _match(a["sieve_addressee"], b["sieve_speaker"])
    is_answered = _match(a["sieve_speaker"], b["sieve_addressee"])
    same_addressee = _match(a["sieve_addressee"], b["sieve_addressee"])
    return _first_true(answers & is_answered, answers, is_answered, same_addressee)


def _repetition(a: Array, b: Array) -> Array:
    """If the anchors have the same form, count how many occurrences back: 1, 2, or 3 for more."""
    back = (a["occurrence"] - b["occurrence"]).clip(1, 3)
    return np.where(_match(a["form"], b["form"]), back, 0)


def _word_overlap(a: Array, b: Array) -> Array:
    x, y = a["content_words"], b["content_words"]
    matches = _match(x[..., :, None], y[..., None, :])  # [m, k, words of a, words of b]
    shares_any = np.asarray(matches.any((-2, -1)))
    all_of_a = shares_any & (matches.any(-1) | (x == 0)).all(-1)
    all_of_b = shares_any & (matches.any(-2) | (y == 0)).all(-1)
    return _first_true(all_of_a & all_of_b, all_of_a, all_of_b, shares_any)


def _tree_path(a: Array, b: Array) -> Array:
    above_a, above_b = ((x["position"] + 1, x["parent"], x["grandparent"]) for x in (a, b))
    # The steps up from each anchor to a common word, in the order of _TREE_PATHS.
    paths = (1, 0), (0, 1), (1, 1), (2, 0), (2, 1), (1, 2)
    return _first_true(*(_match(above_a[from_a], above_b[from_b]) for from_a, from_b in paths))


def _sieve_link(a: Array, b: Array) -> Array:
    """Give the pass by which the sieve linked the two, in either direction."""
    backward = a["sieve_pass"] * (a["sieve_antecedent"] == b["position"] + 1)
    forward = b["sieve_pass"] * (b["sieve_antecedent"] == a["position"] + 1)
    return np.asarray(np.where(backward > forward, backward, forward))


def _same_or_another(what: str) -> tuple[str, str]:
    return f"the same {what}", f"another {what}"


_WORD_DISTANCES = 1, 2, 4, 7, 12, 20, 32, 64, 128, 256, 512
_SENTENCES = (
    *("the same sentence", "1 sentence back", "2 sentences back", "3 sentences back"),
    *(f"{steps} sentences back" for steps in ("4 to 6", "7 to 12", "13 to 24", "over 24")),
)
_NESTINGS = "inside the antecedent", "around the antecedent", "right after it"
_QUOTATIONS = (
    *("the same quotation", "the quotation before", "two quotations back", "an earlier quotation"),
    *("only the mention is quoted", "only the antecedent is quoted"),
)
_TURNS = (
    *("the two voices speak to each other", "said to the antecedent's voice"),
    *("said by the one who was spoken to", "said to the same listener"),
)
_OVERLAPS = (
    *("the same content words", "no content word that the antecedent lacks"),
    *("all of the antecedent's content words", "a shared word"),
)
_TREE_PATHS = (
    *("it depends on the antecedent", "the antecedent depends on it", "both depend on one word"),
    *("it depends on the antecedent's dependent", "it lies under the antecedent's parent"),
    "the antecedent lies under its parent",
)
_SIEVE_VERDICTS = "the sieve joins them", "the sieve keeps them apart"
# Trained weights depend on this order.
PAIR_FEATURES = (
    PairFeature("distance", _distance("sentence", (0, 1, 2, 3, 6, 12, 24)), _SENTENCES),
    PairFeature("distance", _distance("position", _WORD_DISTANCES), [""] * 12),
    PairFeature("distance", _distance("paragraph", (0, 1, 2)), [""] * 4),
    PairFeature("distance", _nesting, _NESTINGS),
    PairFeature("speakers", _agreement("speaker"), _same_or_another("speaker")),
    PairFeature("speakers", _same("addressee", "speaker"), ["said to the antecedent's speaker"]),
    PairFeature("speakers", _same("speaker", "addressee"), ["said by the antecedent's addressee"]),
    PairFeature("speakers", _same("addressee"), ["the same addressee"]),
    PairFeature("speakers", _agreement("sieve_speaker"), _same_or_another("voice")),
    PairFeature("speakers", _turns, _TURNS),
    PairFeature("speakers", _quotations, _QUOTATIONS),
    PairFeature("wording", _same("text"), ["the same text"]),
    PairFeature("wording", _repetition, ["the same main word"] * 3),
    PairFeature("wording", _same("lemma"), ["the same lemma"]),
    PairFeature("wording", _word_overlap, _OVERLAPS),
    PairFeature("agreement", _agreement("number"), _same_or_another("number")),
    PairFeature("agreement", _agreement("gender"), _same_or_another("gender")),
    PairFeature("agreement", _agreement("person"), _same_or_another("person")),
    PairFeature("agreement", _entity_agreement(NUMBER), ("", "")),
    PairFeature("agreement", _entity_agreement(GENDER), ("", "")),
    PairFeature("agreement", _entity_agreement(ANIMACY), _same_or_another("animacy")),
    PairFeature("agreement", _agreement("sieve_category"), _same_or_another("class of noun")),
    PairFeature("syntax", _tree_path, _TREE_PATHS),
    PairFeature("syntax", _same("relation"), ["the same role"]),
    PairFeature("syntax", _same("parent_lemma"), ["the same governing word"]),
    PairFeature("rules", _agreement("sieve_entity"), _SIEVE_VERDICTS),
    PairFeature("rules", _sieve_link, [f"its pass '{name}' links them" for name in PASSES]),
)
GROUPS = tuple(dict.fromkeys(feature.group for feature in PAIR_FEATURES))
# The one-hot encoding has a column for each value of each feature.
*_FIRST_COLUMNS, COLUMNS = accumulate((len(f.descriptions) for f in PAIR_FEATURES), initial=0)
COLUMN_GROUPS = [GROUPS.index(f.group) for f in PAIR_FEATURES for _ in f.descriptions]


def pair_features(mentions: Array, antecedents: Array) -> Array:
    """[m, k, PAIR_FEATURES]: the values for mentions, [m], and their antecedents, [m, k]."""
    values = [feature.compare(mentions[:, None], antecedents) for feature in PAIR_FEATURES]
    return np.stack(values, -1).astype(np.uint8)


def one_hot(values: Array) -> Array:
    """[m, k, COLUMNS]: a 1 for each feature that applies."""
    columns = np.zeros((*values.shape[:-1], 1 + COLUMNS), np.float32)
    np.put_along_axis(columns, np.where(values > 0, values + _FIRST_COLUMNS, 0), 1, -1)
    return columns[..., 1:]


def coarse_features(candidates: Array, count: int, config: ModelConfig) -> Array:
    """[count, COARSE_FEATURES, candidates]: a few cheap features of the last `count` candidates."""
    speaker = np.where(
        candidates["speaker"] > 0, candidates["speaker"], candidates["sieve_speaker"]
    )
    compared = candidates["form"], speaker, candidates["text"], candidates["sieve_entity"]
    matches = [_match(column[-count:, None], column.copy()) for column in compared]
    position = candidates["position"].astype(np.float32)
    distance = (position[-count:, None] - position).clip(0, config.max_distance)
    return np.stack([*matches, -config.distance_scale * np.log1p(distance)], 1)


def best_antecedents(coarse_scores: Array, config: ModelConfig) -> Array:
    """[m, k]: the indices of each mention's highest-scoring candidates, the best first."""
    count = min(config.shortlist, coarse_scores.shape[1])
    best = np.argpartition(-coarse_scores, count - 1)[:, :count]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(coarse_scores, best, 1)), 1)
