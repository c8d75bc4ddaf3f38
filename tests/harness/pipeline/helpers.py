"""Small resolvers, documents and a parser for the pipeline's tests."""

from contextlib import nullcontext

from harness.pipeline import inputs
from harness.text.splitter import split_texts
from resolvers import Resolution, neural
from scorer import Document


class Spy:
    """A resolver that records its arguments, and gives the entities that it was made with."""

    fingerprint = "1"

    def __init__(self, *entities, needs=()):
        self.NEEDS, self.entities, self.calls = set(needs), entities, []

    def __call__(self, document, mentions):
        self.calls.append((document, mentions))
        return Resolution.from_spans(document, self.entities)


class FakeParser:
    """Attaches every word to its sentence's last, and gives it the model's name as its lemma."""

    def __init__(self, fingerprint):
        self.fingerprint, self.parsed = fingerprint, 0

    def install(self, monkeypatch):
        monkeypatch.setattr(neural, "is_installed", lambda: True)
        monkeypatch.setattr(inputs, "use_parser", lambda name: nullcontext(self))
        return self

    def _rows(self, forms):
        heads = [(str(len(forms)), "nsubj")] * (len(forms) - 1) + [("0", "root")]
        return [
            [str(number), form, self.fingerprint, "NOUN", "_", "_", *arc, "_", "_"]
            for number, (form, arc) in enumerate(zip(forms, heads, strict=True), 1)
        ]

    def parse_words(self, documents):
        self.parsed += len(documents)
        return [[self._rows(d.forms[s.start : s.end]) for s in d.sentences] for d in documents]

    def parse_texts(self, texts):
        self.parsed += len(texts)
        return [[list(map(self._tagged, block)) for block in text] for text in split_texts(texts)]

    def _tagged(self, tokens):
        rows = self._rows([token.form for token in tokens])
        return [token._replace(words=[row]) for token, row in zip(tokens, rows, strict=True)]


def documents(count, words=3):
    """Documents `d0`, `d1`, ... that differ in their words, each with one entity."""
    return [
        Document.from_words([[f"w{number}"] * words], [[(0, 1), (2, 3)]], id=f"d{number}")
        for number in range(count)
    ]
