"""The parser's label sets, taken from a treebank: tags, lemma edits and multiword tokens."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile
from operator import eq

import numpy as np

from scorer import Document, Word

from ..features import Array

_CASES: dict[str, Callable[[str], str]] = {"lower": str.lower, "same": str, "title": str.capitalize}
_LONGEST_ENDING = 8
_FORMS_CACHED = 20_000
# How often an ending must be split off in the treebank to count as a clitic.
_MIN_CLITIC_COUNT = 5


def analysis_of(row: str) -> str:
    """UPOS, XPOS and FEATS are one label, so that they cannot contradict each other."""
    _, _, _, upos, xpos, feats, _ = row.split("\t", 6)
    return f"{upos}\t{xpos}\t{feats}"


def _common_prefix_length(first: str, second: str) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


def edit_of(word: Word) -> str:
    """Return the edit from form to lemma: a change of case, an ending to drop and one to add."""
    case = max(_CASES, key=lambda name: _common_prefix_length(_CASES[name](word.form), word.lemma))
    cased = _CASES[case](word.form)
    stem = _common_prefix_length(cased, word.lemma)
    return f"{case}\t{cased[stem:]}\t{word.lemma[stem:]}"


@dataclass(frozen=True)
class Labels:
    analyses: list[str]
    relations: list[str]
    edits: list[str]
    # Tokens that are several words, such as *cannot*, and endings that are words, such as *n't*.
    contractions: dict[str, list[str]]
    clitics: list[str]

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Labels":
        analyses, relations, edits, forms = (Counter[str]() for _ in range(4))
        tokens: Counter[tuple[str, ...]] = Counter()
        for document in documents:
            analyses.update(map(analysis_of, document.rows))
            relations.update(word.deprel for word in document.words)
            edits.update(map(edit_of, document.words))
            forms.update(form.lower() for form in document.forms)
            for start, end, form, _ in document.multiword_tokens:
                parts = form, *document.forms[start:end]
                tokens[tuple(part.lower().replace("’", "'") for part in parts)] += 1
        endings: Counter[str] = Counter()
        for token, count in tokens.items():
            endings[token[-1]] += count * ("'" in token[-1])
        clitics = sorted(ending for ending, count in endings.items() if count >= _MIN_CLITIC_COUNT)
        contractions = {
            form: words
            for (form, *words), count in reversed(tokens.most_common())
            if count > max(1, forms[form]) and not form.endswith(tuple(clitics))
        }
        common = [edit for edit, count in edits.items() if count > 1]
        kept = sorted({"lower\t\t", "same\t\t", *common})
        return cls(sorted(analyses), sorted(relations), kept, contractions, clitics)

    @cached_property
    def _edits_by_ending(self) -> dict[tuple[str, str], list[int]]:
        edits: dict[tuple[str, str], list[int]] = {}
        for number, edit in enumerate(self.edits):
            case, dropped, _ = edit.split("\t")
            edits.setdefault((case, dropped), []).append(number)
        return edits

    @cached_property
    def fitting_edits(self) -> Callable[[str], Array]:
        """Gives the numbers of the edits that turn a form into some lemma."""

        @lru_cache(maxsize=_FORMS_CACHED)
        def fitting(form: str) -> Array:
            numbers = []
            for case, change in _CASES.items():
                cased = change(form)
                for stem in range(max(0, len(cased) - _LONGEST_ENDING), len(cased) + 1):
                    found = self._edits_by_ending.get((case, cased[stem:]), [])
                    numbers += found if stem else [at for at in found if self.lemma(form, at)]
            return np.array(numbers, np.int64)

        return fitting

    def lemma(self, form: str, edit: int) -> str:
        case, dropped, added = self.edits[edit].split("\t")
        return _CASES[case](form).removesuffix(dropped) + added

    def words_of(self, token: str) -> list[str]:
        """Split a token into its words."""
        lower = token.lower()
        if words := self.contractions.get(lower):
            if "".join(words) != lower or len(lower) != len(token):
                return words
            ends = [len("".join(words[: at + 1])) for at in range(len(words))]
            return [token[end - len(word) : end] for word, end in zip(words, ends, strict=True)]
        for clitic in self.clitics:
            stem = token[: -len(clitic)]
            # A lone apostrophe is a word only after an s, as in *the boys'*.
            may_follow = len(clitic) > 1 or stem.endswith(("s", "S"))
            if lower.endswith(clitic) and stem[-1:].isalnum() and may_follow:
                return [stem, token[len(stem) :]]
        return [token]
