"""Tokenising, tagging and parsing with UDPipe, the optional extra `text`."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from scorer import Document, InputError
from scorer.fingerprint import short_hash
from scorer.problems import Place

_MODELS = "UDPipe 1 models are listed at https://ufal.mff.cuni.cz/udpipe/1/models."


class Token(NamedTuple):
    """A stretch of text, with the words that it stands for."""

    form: str
    # For each word, its ten CoNLL-U columns.
    words: Sequence[Sequence[str]]


@cache
def _udpipe() -> Any:
    try:
        from ufal import udpipe
    except ImportError:
        raise InputError(
            "--parser needs UDPipe, the extra 'text'. Install it with `pip install ufal.udpipe`."
        ) from None
    return udpipe


@cache
def _model(path: str) -> Any:
    udpipe = _udpipe()
    if not Path(path).is_file():
        raise InputError(f"there is no such parser model. {_MODELS}", Place(path))
    if not (model := udpipe.Model.load(path)):
        raise InputError(f"this is not a UDPipe 1 model, or it is damaged. {_MODELS}", Place(path))
    return model


def model_hash(path: str) -> str:
    _model(path)
    with Path(path).open("rb") as file:
        return short_hash([hashlib.file_digest(file, "sha256").digest()])


def parse_paragraph(text: str, path: str) -> Iterator[list[Token]]:
    udpipe = _udpipe()
    if not (tokenizer := _model(path).newTokenizer(udpipe.Model.DEFAULT)):
        raise InputError(f"this model has no tokenizer. {_MODELS}", Place(path))
    tokenizer.setText(text)
    while tokenizer.nextSentence(sentence := udpipe.Sentence()):
        words = _analyse(sentence, path)
        joined = {token.idFirst - 1: token for token in sentence.multiwordTokens}
        tokens, at = [], 0
        while at < len(words):
            form, end = (
                (joined[at].form, joined[at].idLast) if at in joined else (words[at][1], at + 1)
            )
            tokens.append(Token(form, words[at:end]))
            at = end
        yield tokens


def parse_words(document: Document, path: str) -> Document:
    """The same words and sentences with predicted tags and trees."""
    if document.forms and not document.sentences:
        cause = "this format has no sentences, which the parser needs. Use --trees FILE instead."
        raise InputError(cause, document.place)
    rows: list[str] = []
    for start, end, *_ in document.sentences:
        sentence = _udpipe().Sentence()
        for form in document.forms[start:end]:
            sentence.addWord(form)
        rows += map("\t".join, _analyse(sentence, path))
    return replace(document, rows=rows)


def _analyse(sentence: Any, path: str) -> list[list[str]]:
    udpipe, model = _udpipe(), _model(path)
    error = udpipe.ProcessingError()
    default = udpipe.Model.DEFAULT
    if not (model.tag(sentence, default, error) and model.parse(sentence, default, error)):
        raise InputError(f"this model cannot tag and parse: {error.message}", Place(path))
    # Word 0 is the root.
    columns = (
        (w.id, w.form, w.lemma, w.upostag, w.xpostag, w.feats, w.head, w.deprel, "", "")
        for w in list(sentence.words)[1:]
    )
    return [[str(cell) or "_" for cell in cells] for cells in columns]
