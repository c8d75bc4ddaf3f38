"""Running the built-in parser."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path

import torch

from resolvers.neural import model_folder
from resolvers.neural.encoder import Encoded, device, encoder_for
from resolvers.neural.passages import passages_of
from resolvers.neural.pretrained import EncoderSpec
from scorer import Document
from scorer.spacing import Span, split_token

from ..parser import Columns, Paragraph, Token
from . import atoms
from .labels import Labels
from .network import LONGEST, Network, by_length, tags_of
from .segmenting import sentences_of
from .spanning import best_heads

KIND = "parser"
_WORDS_PER_BATCH = 2000
_Words = Sequence[tuple[str, Span]]


def parts_of(start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence in equal parts that are short enough to parse."""
    count = -(-(end - start) // LONGEST)
    return pairwise(start + (end - start) * part // count for part in range(count + 1))


class BiaffineParser:
    def __init__(
        self, encoder: EncoderSpec, labels: Labels, network: Network, fingerprint: str = ""
    ) -> None:
        self._encoder, self._labels, self._network = encoder_for(encoder), labels, network
        self.fingerprint = fingerprint

    @classmethod
    def read(cls, folder: Path) -> "BiaffineParser":
        with model_folder.reading(folder, KIND) as stored:
            labels = Labels(**stored.card["labels"])
            network = Network(stored.encoder, labels)
            stored.load_into(network)
        return cls(stored.encoder, labels, network, stored.fingerprint)

    def parse_texts(self, texts: Sequence[Sequence[str]]) -> list[list[Paragraph]]:
        encoded = self._encoder.encode(["\n".join(paragraphs) for paragraphs in texts])
        return [self._parse_text(*pair) for pair in zip(texts, encoded, strict=True)]

    def _parse_text(self, paragraphs: Sequence[str], encoded: Encoded) -> list[Paragraph]:
        text = "\n".join(paragraphs)
        sentences = sentences_of(text, encoded, self._network)
        split = [[self._split(text, *token) for token in tokens] for tokens in sentences]
        analysed = self.analyse([list(chain(*tokens)) for tokens in split], encoded)
        ends = list(accumulate(len(paragraph) + 1 for paragraph in paragraphs))
        parsed: list[list[list[Token]]] = [[] for _ in paragraphs]
        for spans, tokens, rows in zip(sentences, split, map(iter, analysed), strict=True):
            own = [
                Token(text[start:end], list(islice(rows, len(words))))
                for (start, end), words in zip(spans, tokens, strict=True)
            ]
            parsed[bisect_right(ends, spans[0][0])].append(own)
        return list(parsed)

    def _split(self, text: str, start: int, end: int) -> _Words:
        forms = self._labels.words_of(text[start:end])
        return list(zip(forms, split_token(text[start:end], start, forms), strict=True))

    def parse_words(self, documents: Sequence[Document]) -> list[list[list[Columns]]]:
        passages = [passages_of(document) for document in documents]
        encodings = self._encoder.encode([text for text, _ in passages])
        parsed = []
        for document, (text, spans), encoded in zip(documents, passages, encodings, strict=True):
            ends = [sentence.end for sentence in document.sentences]
            if document.forms and not ends:
                word_ends = [end for _, end in spans]
                found = sentences_of(text, encoded, self._network)
                cuts = {bisect_right(word_ends, tokens[-1][1]) for tokens in found}
                ends = sorted(cuts - {0} | {len(spans)})
            words = list(zip(document.forms, spans, strict=True))
            parsed.append(self.analyse([words[a:b] for a, b in pairwise([0, *ends])], encoded))
        return parsed

    def analyse(self, sentences: Sequence[_Words], encoded: Encoded) -> list[list[Columns]]:
        parts = [
            (number, start, words[start:end])
            for number, words in enumerate(sentences)
            for start, end in parts_of(0, len(words))
        ]
        done: dict[int, list[list[str]]] = {}
        for batch in by_length([len(words) for *_, words in parts], _WORDS_PER_BATCH):
            rows = self._analyse_batch([parts[at][2] for at in batch], encoded)
            done.update(zip(batch, rows, strict=True))
        analysed: list[list[Columns]] = [[] for _ in sentences]
        root = "0"
        for at, (number, start, words) in enumerate(parts):
            for place, (lemma, analysis, head, relation) in enumerate(done[at], start + 1):
                if head != "0":
                    head = str(start + int(head))
                elif start:
                    head, relation = root, "parataxis"
                else:
                    root = str(place)
                form = words[place - start - 1][0]
                cells = [str(place), form, lemma, *analysis.split("\t"), head, relation, "_", "_"]
                analysed[number].append(cells)
        return analysed

    @torch.no_grad()
    def _analyse_batch(
        self, sentences: Sequence[_Words], encoded: Encoded
    ) -> Iterator[list[list[str]]]:
        """For each word: its lemma, analysis, head and relation."""
        network, labels = self._network, self._labels
        forms, spans = zip(*chain(*sentences), strict=True)
        lengths = [len(words) for words in sentences]
        tags = torch.tensor([tags_of(form) for form in forms], device=device())
        reading = network.read(network.scale(encoded.pool(spans)), tags, lengths)
        trees = zip(reading.arcs.cpu(), lengths, strict=True)
        heads = [head for arcs, size in trees for head in best_heads(arcs[:size, : size + 1])]
        parents = torch.tensor(heads, device=device())
        is_root = torch.tensor([name == "root" for name in labels.relations], device=device())
        relations = network.relations(reading, parents) - 1e4 * (is_root != (parents == 0)[:, None])
        chosen = reading.analyses.argmax(1).tolist(), relations.argmax(1).tolist()
        rows = []
        for form, edits, head, analysis, relation in zip(
            forms, reading.edits.cpu().numpy(), heads, *chosen, strict=True
        ):
            if atoms.is_emoji(form):
                # Treebanks have too few to learn from.
                rows.append([form, "SYM\t_\t_", str(head), "discourse" if head else "root"])
                continue
            lemma = max(((edits[at], one) for at, one in labels.lemmas(form)), default=(0, "_"))[1]
            rows.append([lemma, labels.analyses[analysis], str(head), labels.relations[relation]])
        return (rows[start:end] for start, end in pairwise(accumulate(lengths, initial=0)))
