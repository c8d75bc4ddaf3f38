"""Running the built-in parser. This module needs no torch."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from scorer import Document
from scorer.spacing import Span, split_token

from ...progress import tracked
from ..encoder import Encoder
from ..features import IMPOSSIBLE, equal_parts
from ..memory import release_memory
from ..passages import Passages, passages_of
from ..steps import Steps
from ..vectors import Encoded
from . import Columns, Paragraph, Token
from .atoms import is_emoji
from .batches import Layout, batches_by_length, word_tags
from .config import ParserConfig
from .labels import Labels
from .segmenting import sentences_of
from .spanning_tree import best_heads

_WORDS_PER_BATCH = 2000
# Each word's form, and its characters in the encoder's text.
_Words = Sequence[tuple[str, Span]]


class _ParsedWord(NamedTuple):
    form: str
    lemma: str
    analysis: str
    head: int
    relation: str


class BiaffineParser:
    """Implements the pipeline's `Parser`."""

    def __init__(
        self,
        steps: Steps,
        labels: Labels,
        config: ParserConfig,
        encoder: Encoder,
        fingerprint: str = "",
    ) -> None:
        self._steps, self._labels, self._config, self._encoder = steps, labels, config, encoder
        self.fingerprint = fingerprint

    def sentences_of(self, text: str, encoded: Encoded) -> list[list[Span]]:
        return sentences_of(text, encoded, self._steps, self._config)

    def parse_texts(self, texts: Sequence[Sequence[str]]) -> list[list[Paragraph]]:
        encoded = self._encoder.encode(["\n".join(paragraphs) for paragraphs in texts])
        return list(map(self._parse_text, texts, encoded))

    def _parse_text(self, paragraphs: Sequence[str], encoded: Encoded) -> list[Paragraph]:
        text = "\n".join(paragraphs)
        sentences = self.sentences_of(text, encoded)
        split = [[self._split(text, *token) for token in tokens] for tokens in sentences]
        parses = self._parse_sentences([list(chain(*tokens)) for tokens in split], encoded)
        line_breaks = [at for at, character in enumerate(text) if character == "\n"]
        parsed: list[list[list[Token]]] = [[] for _ in paragraphs]
        for spans, tokens, rows in zip(sentences, split, map(iter, parses), strict=True):
            sentence = [
                Token(text[start:end], list(islice(rows, len(words))))
                for (start, end), words in zip(spans, tokens, strict=True)
            ]
            parsed[bisect_right(line_breaks, spans[0][0])].append(sentence)
        return list(parsed)

    def _split(self, text: str, start: int, end: int) -> _Words:
        forms = self._labels.words_of(text[start:end])
        return list(zip(forms, split_token(text[start:end], start, forms), strict=True))

    def parse_words(self, documents: Sequence[Document]) -> list[list[list[Columns]]]:
        passages = [passages_of(document) for document in documents]
        encodings = self._encoder.encode([text for text, _ in passages])
        return list(map(self.parse_encoded, documents, passages, encodings))

    def parse_encoded(
        self, document: Document, passages: Passages, encoded: Encoded
    ) -> list[list[Columns]]:
        text, spans = passages
        ends = [sentence.end for sentence in document.sentences]
        if document.forms and not ends:
            word_ends = [end for _, end in spans]
            found = self.sentences_of(text, encoded)
            cuts = {bisect_right(word_ends, tokens[-1][1]) for tokens in found}
            ends = sorted(cuts - {0} | {len(spans)})
        words = list(zip(document.forms, spans, strict=True))
        sentences = [words[start:end] for start, end in pairwise([0, *ends])]
        return self._parse_sentences(sentences, encoded)

    def _parse_sentences(
        self, sentences: Sequence[_Words], encoded: Encoded
    ) -> list[list[Columns]]:
        """A long sentence is parsed in parts, and later parts' roots depend on the first root."""
        parts = [
            (number, start, words[start:end])
            for number, words in enumerate(sentences)
            for start, end in equal_parts(len(words), self._config.max_sentence)
            if words
        ]
        parses: dict[int, list[_ParsedWord]] = {}
        batches = batches_by_length([len(words) for *_, words in parts], _WORDS_PER_BATCH)
        for batch in tracked(list(batches), "parsing"):
            parsed = self._parse_batch([parts[at][2] for at in batch], encoded)
            parses |= {at: list(islice(parsed, len(parts[at][2]))) for at in batch}
        release_memory(sum(map(len, sentences)))
        rows: list[list[Columns]] = [[] for _ in sentences]
        root = 0
        for at, (number, start, _) in enumerate(parts):
            for word_id, (form, lemma, analysis, head, relation) in enumerate(
                parses[at], start + 1
            ):
                if head:
                    head += start
                elif start:
                    head, relation = root, "parataxis"
                else:
                    root = word_id
                tags = analysis.split("\t")
                rows[number].append(
                    [str(word_id), form, lemma, *tags, str(head), relation, "_", "_"]
                )
        return rows

    def _parse_batch(self, sentences: Sequence[_Words], encoded: Encoded) -> Iterator[_ParsedWord]:
        labels = self._labels
        forms, spans = zip(*chain(*sentences), strict=True)
        layout = Layout.of([len(words) for words in sentences])
        tags = np.array([word_tags(form) for form in forms], np.int64)
        states, arcs, analyses, edit_scores = self._steps(
            "score_sentences", encoded.pool(spans), tags, *layout
        )
        trees = np.split(arcs, layout.lengths.cumsum()[:-1])
        heads = [head for scores in trees for head in best_heads(scores[:, : len(scores) + 1])]
        (relations,) = self._steps(
            "score_relations", states, layout.places, layout.places_of(heads)
        )
        # The relation `root` is for the root, and for no other word.
        is_wrong = np.equal(labels.relations, "root") != np.equal(heads, 0)[:, None]
        best = analyses.argmax(1).tolist(), (relations + IMPOSSIBLE * is_wrong).argmax(1).tolist()
        for form, edits, head, analysis, relation in zip(
            forms, edit_scores, heads, *best, strict=True
        ):
            if is_emoji(form):
                # Treebanks have too few emoji to learn from.
                yield _ParsedWord(form, form, "SYM\t_\t_", head, "discourse" if head else "root")
                continue
            fitting = labels.fitting_edits(form)
            lemma = labels.lemma(form, fitting[edits[fitting].argmax()]) if len(fitting) else "_"
            yield _ParsedWord(
                form, lemma, labels.analyses[analysis], head, labels.relations[relation]
            )
