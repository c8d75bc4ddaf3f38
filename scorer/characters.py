"""Mapping mentions that are given by character offsets to words."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from .document import Document, runs_of
from .formats.brackets import without_repeats
from .formats.table import BY_CHARACTERS, SPLIT_TEXT
from .problems import InputError, Log, quoted
from .spacing import Span, split_token

_QUOTED_LENGTH = 20
# What may stand in a text between its words: Markdown's marks, and invisible characters.
_MARKUP = frozenset("_*`~#>\ufeff\u200b\u00ad\u2060")


def _without_spaces(form: str) -> str:
    # NFD, unlike NFC, gives the same result wherever the text is cut into words.
    return unicodedata.normalize("NFD", "".join(form.split()))


def _joined_words(forms: Sequence[str]) -> tuple[str, list[Span]]:
    """Return the words joined without any white space, and each word's span in that string."""
    stripped = [_without_spaces(form) for form in forms]
    return "".join(stripped), list(pairwise(accumulate(map(len, stripped), initial=0)))


def _joined_tokens(document: Document) -> tuple[str, list[Span]]:
    """Do as `_joined_words`, but spell multiword tokens as the text does."""
    forms = list(document.forms)
    for token in document.multiword_tokens:
        forms[token.start : token.end] = [token.form] + [""] * (token.end - token.start - 1)
    text, spans = _joined_words(forms)
    for token in document.multiword_tokens:
        words = [_without_spaces(form) for form in document.forms[token.start : token.end]]
        start = spans[token.start][0]
        spans[token.start : token.end] = split_token(_without_spaces(token.form), start, words)
    return text, spans


def map_if_cut_otherwise(key: Document, response: Document, log: Log) -> tuple[Document, Document]:
    """If a tool cut the same text into other words, put its mentions on the other side's words."""
    if SPLIT_TEXT.isdisjoint((key.format, response.format)) or key.forms == response.forms:
        return key, response
    tool, other = (response, key) if response.format in SPLIT_TEXT else (key, response)
    text = _joined_words(tool.forms)[0]
    if text not in (_joined_words(other.forms)[0], _joined_tokens(other)[0]):
        return key, response
    moved = project_mentions(tool, other, log)
    return (key, moved) if tool is response else (moved, response)


def map_to_words(key: Document, response: Document, log: Log) -> tuple[Document, Document]:
    """Put mentions given by character offsets on the other side's words."""
    if key.format not in BY_CHARACTERS:
        return key, project_mentions(response, key, log)
    if response.format not in BY_CHARACTERS:
        return project_mentions(key, response, log), response
    text, spans = _joined_words(key.forms)
    edges = {0, *(end for _, end in spans), *(end for _, end in _joined_words(response.forms)[1])}
    cuts = sorted(edge for edge in edges if edge <= len(text))
    finest = replace(
        key, written=None, sentences=(), forms=[text[start:end] for start, end in pairwise(cuts)]
    )
    return project_mentions(key, finest, log), project_mentions(response, finest, log)


def _without_markup(text: str, expected: str) -> tuple[str, list[int]]:
    """Drop the marks that `expected` lacks. Also return each old offset's new one."""
    kept, offsets = list[str](), [0]
    for character in text:
        if character not in _MARKUP or expected.startswith(character, len(kept)):
            kept.append(character)
        offsets.append(len(kept))
    return "".join(kept), offsets


def project_mentions(document: Document, words: Document, log: Log) -> Document:
    """Return `document` with its mentions moved onto the tokenisation of `words`."""
    text, pieces = _joined_words(document.forms)
    expected, spans = _joined_words(words.forms)
    if text != expected and _without_markup(text, expected)[0] != expected:
        expected, spans = _joined_tokens(words)
    if text != expected:
        text, moved = _without_markup(text, expected)
        pieces = [(moved[start], moved[end]) for start, end in pieces]
    if text != expected:
        pairs = enumerate(zip(text, expected, strict=False))
        at = next((at for at, (a, b) in pairs if a != b), min(len(text), len(expected)))
        word = words.place_of(bisect_right([end for _, end in spans], at))
        found, wanted = (quoted(side[at : at + _QUOTED_LENGTH]) for side in (text, expected))
        cause = f"apart from spaces, the text goes on {found} where {word} has {wanted}."
        raise InputError(
            f"{cause} Both files need the same texts in the same order.", document.place
        )
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    annotations = []
    for annotation in document.annotations:
        nodes: set[int] = set()
        for run in runs_of(map(int, annotation.nodes)):
            start, end = pieces[run[0]][0], pieces[run[-1]][1]
            if start == end:
                continue
            first, after = bisect_right(ends, start), bisect_left(starts, end)
            if (starts[first], ends[after - 1]) != (start, end):
                log.warn(
                    document.place,
                    f"the mention {quoted(text[start:end])} starts or ends inside a word. It is "
                    f"scored as {quoted(' '.join(words.forms[first:after]))}.",
                    kind="mentions that start or end inside a word",
                )
            nodes.update(range(first, after))
        if nodes:
            annotations.append(annotation._replace(nodes=tuple(sorted(nodes))))
        else:
            log.error(document.place.at(annotation.line), "this mention holds only markup.")
    kept = without_repeats(annotations, log, document.place)
    return replace(
        document, forms=words.forms, sentences=words.sentences, annotations=kept, written=None
    )
