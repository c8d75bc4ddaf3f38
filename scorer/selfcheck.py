"""Checks that the scorer runs on itself before it reports a number."""

from collections.abc import Mapping, Sequence
from math import isclose

from .document import Annotation, Document
from .key import PreparedKey
from .problems import Log, printable
from .result import Score, compute_scores
from .settings import Settings

# Pradhan et al. 2014, section 4. Each letter is a mention, each string an entity.
_KEY = ("abc", "defg")
_RESPONSE = ("ab", "cd", "fghi")
_PUBLISHED = {
    "muc": (2 / 5, 2 / 5),
    "bcub": (35 / 84, 1 / 2),
    "ceafe": (0.65, 1.3 / 3),
    "ceafm": (4 / 7, 1 / 2),
}


class SelfCheckError(RuntimeError):
    """The program failed one of its checks on itself, so its figures cannot be trusted."""

    def __init__(self, check: str, finding: str = "") -> None:
        super().__init__(check, finding)

    def __str__(self) -> str:
        return printable(f"self-check '{self.args[0]}' failed: {self.args[1]}.")


def _document(entities: Sequence[str]) -> Document:
    letters = "abcdefghi"
    mentions = [(entity, letters.index(letter)) for entity in entities for letter in entity]
    annotations = [Annotation(entity, (word,), word, 1) for entity, word in mentions]
    return Document(None, list(letters), annotations=annotations)


def _example(response: Sequence[str]) -> Mapping[str, Score]:
    key = PreparedKey(_document(_KEY), Settings(match="head", singletons=True), Log())
    return compute_scores([key.score(_document(response)).counts])


def _expect(check: str, what: str, found: float, expected: float) -> None:
    if not isclose(found, expected, abs_tol=1e-9):
        raise SelfCheckError(check, f"{what} is {found:.6f}, not {expected:.6f}")


def _expect_below(check: str, scores: Mapping[str, Score], ceiling: float) -> None:
    if not scores["conll"].f1 < ceiling:
        raise SelfCheckError(check, f"CoNLL is {scores['conll'].f1:.6f}, not under {ceiling}")


def check_published_example() -> None:
    scores = _example(_RESPONSE)
    for name, (recall, precision) in _PUBLISHED.items():
        _expect("Pradhan example", f"{name} recall", scores[name].recall, recall)
        _expect("Pradhan example", f"{name} precision", scores[name].precision, precision)


def check_giant_entity() -> None:
    scores = _example(["".join(_KEY)])
    _expect("one giant entity", "muc recall", scores["muc"].recall, 1)
    _expect_below("one giant entity", scores, 0.7)


def check_all_singletons() -> None:
    scores = _example(list("".join(_KEY)))
    _expect("all singletons", "muc F1", scores["muc"].f1, 0)
    _expect("all singletons", "bcub precision", scores["bcub"].precision, 1)
    _expect_below("all singletons", scores, 0.6)


def check_examples() -> None:
    check_published_example()
    check_giant_entity()
    check_all_singletons()


def check_key_against_itself(key: PreparedKey) -> None:
    for name, counts in key.score(key.document, key.headed).counts.items():
        for numerator, denominator in (counts[:2], counts[2:]):
            found = numerator / denominator if denominator else numerator + 1
            _expect("key against itself", f"{name} on {key.document.place}", found, 1)
