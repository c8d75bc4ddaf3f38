"""The columns of SemEval-2010 and ECB+, whose files otherwise look like those of CoNLL-2012."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ..document import Sentence

# The topic, subtopic, file, sentence and word number, the word, whether the sentence is annotated,
# and the brackets (Cattan et al. 2021). A word may be white space.
_ECB_ROW = re.compile(r"(\S+)\s+\S+\s+(\S+\s+[0-9]+)\s+[0-9]+\s(.*)\s(?:True|False)\s+\S+\s*")
_SEMEVAL_ROW = re.compile(r"([0-9]{1,9})(?:\t([^\t]+)\t|\s+(\S+)\s)\s*\S+\s+\S")


class Layout(NamedTuple):
    """What a document's columns say besides coreference."""

    forms: Sequence[str]
    # Empty if blank lines mark them.
    sentences: Sequence[Sentence] = ()
    topics: Sequence[tuple[int, str]] = ()


def other_layout(rows: Sequence[str]) -> Layout | None:
    """Read the lines of a document's words. Return None if they have CoNLL-2012's own columns."""
    return (_ecb(rows) or _semeval(rows)) if rows else None


def _matches(pattern: re.Pattern[str], rows: Sequence[str]) -> list[re.Match[str]]:
    """Return each row's match, or nothing if any row has none."""
    matches = []
    for row in rows:
        if not (found := pattern.match(row.lstrip())):
            return []
        matches.append(found)
    return matches


def _runs(labels: Sequence[str]) -> list[tuple[int, str]]:
    """Return the start and the label of each run of equal labels."""
    return [next(run) for _, run in groupby(enumerate(labels), lambda pair: pair[1])]


def _ecb(rows: Sequence[str]) -> Layout | None:
    if not (matches := _matches(_ECB_ROW, rows)):
        return None
    topics, sentence_ids, forms = zip(*(found.groups() for found in matches), strict=True)
    starts = [start for start, _ in _runs(sentence_ids)]
    sentences = [Sentence(*span) for span in pairwise([*starts, len(forms)])]
    return Layout([form.strip() or "_" for form in forms], sentences, _runs(topics))


def _semeval(rows: Sequence[str]) -> Layout | None:
    """The first column counts the words, and the second holds them.

    CoNLL-2012 has a document's id in the first, which may be a number, and always one in the
    second.
    """
    matches = _matches(_SEMEVAL_ROW, rows)
    forms = [(found[2] or found[3]).strip() for found in matches]
    numbers = pairwise(int(found[1]) for found in matches)
    counts_words = all(number in (0, 1, before + 1) for before, number in numbers)
    return Layout(forms) if counts_words and not all(map(str.isdecimal, forms)) else None
