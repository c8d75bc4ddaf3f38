"""Mapping mentions that are given by character offsets to words."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from .document import Document, runs_of
from .formats.brackets import without_repeats
from .formats.table import BY_CHARACTERS
from .problems import InputError, Log, quoted
from .spacing import Span, split_token


def _solid(form: str) -> str:
    # Decomposed, because decomposing gives the same wherever the text is cut.
    return unicodedata.normalize("NFD", "".join(form.split()))


def _solid_text(forms: Sequence[str]) -> tuple[str, list[Span]]:
    solid = [_solid(form) for form in forms]
    return "".join(solid), list(pairwise(accumulate(map(len, solid), initial=0)))


def _solid_surface(document: Document) -> tuple[str, list[Span]]:
    """As `_solid_text`, with multiword tokens as the text spells them."""
    forms = list(document.forms)
    for token in document.multiword_tokens:
        forms[token.start : token.end] = [token.form] + [""] * (token.end - token.start - 1)
    text, spans = _solid_text(forms)
    for token in document.multiword_tokens:
        words = [_solid(form) for form in document.forms[token.start : token.end]]
        start = spans[token.start][0]
        spans[token.start : token.end] = split_token(_solid(token.form), start, words)
    return text, spans


def map_to_words(key: Document, response: Document, log: Log) -> tuple[Document, Document]:
    """Put mentions given by character offsets on the other side's words."""
    if key.format not in BY_CHARACTERS:
        return key, project_mentions(response, key, log)
    if response.format not in BY_CHARACTERS:
        return project_mentions(key, response, log), response
    text, spans = _solid_text(key.forms)
    edges = {0, *(end for _, end in spans), *(end for _, end in _solid_text(response.forms)[1])}
    cuts = sorted(edge for edge in edges if edge <= len(text))
    finest = replace(
        key, written=None, sentences=(), forms=[text[start:end] for start, end in pairwise(cuts)]
    )
    return project_mentions(key, finest, log), project_mentions(response, finest, log)


def project_mentions(document: Document, words: Document, log: Log) -> Document:
    """The first document's mentions on the second one's words."""
    text, pieces = _solid_text(document.forms)
    expected, spans = _solid_text(words.forms)
    if text != expected:
        expected, spans = _solid_surface(words)
    if text != expected:
        pairs = enumerate(zip(text, expected, strict=False))
        at = next((at for at, (a, b) in pairs if a != b), min(len(text), len(expected)))
        word = words.place_of(bisect_right([end for _, end in spans], at))
        raise InputError(
            f"apart from spaces, the text goes on {quoted(text[at : at + 20])} where {word} has "
            f"{quoted(expected[at : at + 20])}. Both files need the same texts in the same order.",
            document.place,
        )
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    annotations = []
    for annotation in document.annotations:
        nodes: set[int] = set()
        for run in runs_of(map(int, annotation.nodes)):
            start, end = pieces[run[0]][0], pieces[run[-1]][1]
            first, after = bisect_right(ends, start), bisect_left(starts, end)
            if (starts[first], ends[after - 1]) != (start, end):
                log.warn(
                    document.place,
                    f"the mention {quoted(text[start:end])} starts or ends inside a word. It is "
                    f"scored as {quoted(' '.join(words.forms[first:after]))}.",
                    kind="mentions that start or end inside a word",
                )
            nodes.update(range(first, after))
        annotations.append(annotation._replace(nodes=tuple(sorted(nodes))))
    kept = without_repeats(annotations, log, document.place)
    return replace(
        document, forms=words.forms, sentences=words.sentences, annotations=kept, written=None
    )


onto = project_mentions  # TEMP-ALIAS
