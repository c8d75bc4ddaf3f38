"""Checks that the scorer runs on itself before it reports a number."""

from collections.abc import Sequence
from math import isclose

from .counts import f1
from .document import Annotation, Document
from .key import PreparedKey
from .metrics import CONLL
from .problems import Log, SelfCheckError
from .result import compute_scores
from .settings import Settings

# The example of Pradhan et al. 2014, section 4. Each letter is a mention, each string an entity.
_KEY = ("abc", "defg")
# The recall and precision that each response of `_EXAMPLES` must get.
_PUBLISHED = {
    "muc": (2 / 5, 2 / 5),
    "bcub": (35 / 84, 1 / 2),
    "ceafe": (0.65, 1.3 / 3),
    "ceafm": (4 / 7, 1 / 2),
}
_GIANT = {"muc": (1.0, 5 / 6), "bcub": (1.0, 25 / 49), "ceafe": (4 / 11, 8 / 11)}
_SINGLETONS = {"muc": (0.0, 0.0), "bcub": (2 / 7, 1.0), "ceafe": (0.9 / 2, 0.9 / 7)}
_EXAMPLES = (
    ("Pradhan example", ["ab", "cd", "fghi"], _PUBLISHED),
    ("one giant entity", ["abcdefg"], _GIANT),
    ("all singletons", list("abcdefg"), _SINGLETONS),
)


def _document(entities: Sequence[str]) -> Document:
    letters = "abcdefghi"
    mentions = [(entity, letters.index(letter)) for entity in entities for letter in entity]
    annotations = [Annotation(entity, (word,), word, 1) for entity, word in mentions]
    return Document(None, list(letters), annotations=annotations)


def _expect(check: str, what: str, actual: float, expected: float) -> None:
    if not isclose(actual, expected, abs_tol=1e-9):
        raise SelfCheckError(check, f"{what} is {actual:.6f}, not {expected:.6f}")


def check_examples() -> None:
    """Score a published example and two degenerate responses, whose scores are known."""
    key = PreparedKey(_document(_KEY), Settings(match="head", singletons=True), Log())
    for check, response, expected in _EXAMPLES:
        scores = compute_scores([key.score(_document(response)).counts])
        for metric, (recall, precision) in expected.items():
            _expect(check, f"{metric} recall", scores[metric].recall, recall)
            _expect(check, f"{metric} precision", scores[metric].precision, precision)
        conll = sum(f1(*expected[metric]) for metric in CONLL) / len(CONLL)
        _expect(check, "CoNLL", scores["conll"].f1, conll)


def check_key_against_itself(key: PreparedKey) -> None:
    """Check that the key, scored as a response, is perfect by every metric."""
    for metric, counts in key.score(key.document, key.headed).counts.items():
        for numerator, denominator in (counts[:2], counts[2:]):
            # 0/0 passes, and anything else over 0 does not.
            ratio = numerator / denominator if denominator else numerator + 1
            _expect("key against itself", f"{metric} on {key.document.place}", ratio, 1)
