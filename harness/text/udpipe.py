"""Tokenising, tagging and parsing with UDPipe 1, the optional extra `text`."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from scorer import Document, InputError
from scorer.advice import if_offered
from scorer.fingerprint import short_hash
from scorer.problems import Place

from .parser import Columns, Paragraph, Token

MODELS = "UDPipe 1 models are listed at https://ufal.mff.cuni.cz/udpipe/1/models."


class UDPipe:
    """A `Parser` that runs the UDPipe model in a file."""

    def __init__(self, path: str) -> None:
        try:
            from ufal import udpipe
        except ImportError:
            raise InputError(
                "this parser needs UDPipe, the extra 'text'. Install it with "
                "`pip install ufal.udpipe`."
            ) from None
        self._udpipe, self._place = udpipe, Place(path)
        if not Path(path).is_file():
            raise InputError(f"there is no such parser model. {MODELS}", self._place)
        self._model = udpipe.Model.load(path)
        if not self._model:
            cause = f"this is not a UDPipe 1 model, or it is damaged. {MODELS}"
            raise InputError(cause, self._place)
        with Path(path).open("rb") as file:
            self.fingerprint = short_hash([hashlib.file_digest(file, "sha256").digest()])

    def parse_texts(self, texts: Sequence[Sequence[str]]) -> list[list[Paragraph]]:
        return [[list(self._sentences(paragraph)) for paragraph in text] for text in texts]

    def _sentences(self, paragraph: str) -> Iterator[list[Token]]:
        if not (tokenizer := self._model.newTokenizer(self._udpipe.Model.DEFAULT)):
            raise InputError(f"this model has no tokenizer. {MODELS}", self._place)
        tokenizer.setText(paragraph)
        while tokenizer.nextSentence(sentence := self._udpipe.Sentence()):
            words = self._analyse(sentence)
            multiword = {token.idFirst - 1: token for token in sentence.multiwordTokens}
            tokens, at = [], 0
            while at < len(words):
                token = multiword.get(at)
                end = token.idLast if token else at + 1
                tokens.append(Token(token.form if token else words[at][1], words[at:end]))
                at = end
            yield tokens

    def parse_words(self, documents: Sequence[Document]) -> list[list[list[Columns]]]:
        return [list(self._parse_document(document)) for document in documents]

    def _parse_document(self, document: Document) -> Iterator[list[Columns]]:
        if document.forms and not document.sentences:
            cause = "this format has no sentences, which UDPipe needs."
            cause += if_offered("--trees", " Use --trees FILE instead.")
            raise InputError(cause, document.place)
        for start, end, *_ in document.sentences:
            sentence = self._udpipe.Sentence()
            for form in document.forms[start:end]:
                sentence.addWord(form)
            yield self._analyse(sentence)

    def _analyse(self, sentence: Any) -> list[Columns]:
        model, error = self._model, self._udpipe.ProcessingError()
        default = self._udpipe.Model.DEFAULT
        if not (model.tag(sentence, default, error) and model.parse(sentence, default, error)):
            raise InputError(f"this model cannot tag and parse: {error.message}", self._place)
        # Word 0 is the root.
        columns = (
            (w.id, w.form, w.lemma, w.upostag, w.xpostag, w.feats, w.head, w.deprel, "", "")
            for w in list(sentence.words)[1:]
        )
        return [[str(cell) or "_" for cell in cells] for cells in columns]
