"""Running the built-in parser."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from scorer import Document
from scorer.spacing import Span, split_token

from ...progress import tracked
from .. import model_folder
from ..devices import tensor
from ..encoder import Encoder
from ..features import IMPOSSIBLE, equal_parts
from ..memory import release_memory
from ..passages import passages_of
from ..vectors import Encoded
from . import Columns, Paragraph, Token
from .atoms import is_emoji
from .config import ParserCard
from .model import ParserModel, batches_by_length, word_tags
from .segmenting import sentences_of
from .spanning_tree import best_heads

KIND = "parser"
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

    def __init__(self, model: ParserModel, encoder: Encoder, fingerprint: str = "") -> None:
        self._model, self._encoder = model, encoder
        self.fingerprint = fingerprint

    @classmethod
    def read(cls, folder: Path) -> "BiaffineParser":
        with model_folder.reading(folder, KIND, ParserCard) as stored:
            model = ParserModel(stored.encoder, stored.card.labels, stored.card.config)
            encoder = stored.load_into(model)
        return cls(model, encoder, stored.fingerprint)

    def parse_texts(self, texts: Sequence[Sequence[str]]) -> list[list[Paragraph]]:
        encoded = self._encoder.encode(["\n".join(paragraphs) for paragraphs in texts])
        return list(map(self._parse_text, texts, encoded))

    def _parse_text(self, paragraphs: Sequence[str], encoded: Encoded) -> list[Paragraph]:
        text = "\n".join(paragraphs)
        sentences = sentences_of(text, encoded, self._model)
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
        forms = self._model.labels.words_of(text[start:end])
        return list(zip(forms, split_token(text[start:end], start, forms), strict=True))

    def parse_words(self, documents: Sequence[Document]) -> list[list[list[Columns]]]:
        passages = [passages_of(document) for document in documents]
        encodings = self._encoder.encode([text for text, _ in passages])
        parsed = []
        for document, (text, spans), encoded in zip(documents, passages, encodings, strict=True):
            ends = [sentence.end for sentence in document.sentences]
            if document.forms and not ends:
                word_ends = [end for _, end in spans]
                found = sentences_of(text, encoded, self._model)
                cuts = {bisect_right(word_ends, tokens[-1][1]) for tokens in found}
                ends = sorted(cuts - {0} | {len(spans)})
            words = list(zip(document.forms, spans, strict=True))
            sentences = [words[start:end] for start, end in pairwise([0, *ends])]
            parsed.append(self._parse_sentences(sentences, encoded))
        return parsed

    def _parse_sentences(
        self, sentences: Sequence[_Words], encoded: Encoded
    ) -> list[list[Columns]]:
        """A long sentence is parsed in parts, and later parts' roots depend on the first root."""
        parts = [
            (number, start, words[start:end])
            for number, words in enumerate(sentences)
            for start, end in equal_parts(len(words), self._model.config.max_sentence)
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
        model, labels = self._model, self._model.labels
        forms, spans = zip(*chain(*sentences), strict=True)
        lengths = [len(words) for words in sentences]
        scores = model(encoded.pool(spans), tensor([word_tags(form) for form in forms]), lengths)
        trees = zip(scores.arcs.numpy(force=True), lengths, strict=True)
        heads = [head for arcs, size in trees for head in best_heads(arcs[:size, : size + 1])]
        # The relation `root` is for the root, and for no other word.
        is_root = tensor([name == "root" for name in labels.relations])
        is_wrong = is_root != (tensor(heads) == 0)[:, None]
        relations = model.relations(scores, tensor(heads)) + IMPOSSIBLE * is_wrong
        best = scores.analyses.argmax(1).tolist(), relations.argmax(1).tolist()
        for form, edits, head, analysis, relation in zip(
            forms, scores.edits.numpy(force=True), heads, *best, strict=True
        ):
            if is_emoji(form):
                # Treebanks have too few emoji to learn from.
                yield _ParsedWord(form, form, "SYM\t_\t_", head, "discourse" if head else "root")
                continue
            _, lemma = max(((edits[at], to) for at, to in labels.lemmas(form)), default=(0, "_"))
            yield _ParsedWord(
                form, lemma, labels.analyses[analysis], head, labels.relations[relation]
            )
