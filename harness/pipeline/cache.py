"""The `--cache` folder. Each result is stored under a hash of everything that determines it."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

from msgspec import Meta, ValidationError, convert
from msgspec.structs import asdict

from scorer import Document, InputError
from scorer.formats.lines import FilePath
from scorer.problems import Place
from scorer.schema import NonEmpty

from ..text.parser import Columns, Paragraph, Parser, Token

VERSION = 1
# The first releases put their version in every key. It stays fixed so that their entries are found.
_KEY_SALT = "0.1.0"
T = TypeVar("T")
# The schemas of a parser's entries. A token is its form and its words' columns.
_Columns = Annotated[list[str], Meta(min_length=10, max_length=10)]
_ParsedText = list[list[list[tuple[str, NonEmpty[_Columns]]]]]
_ParsedWords = list[list[_Columns]]


def cache_key(*parts: object) -> str:
    """Return the key for parts that can be written as JSON."""
    return hashlib.sha256(json.dumps([VERSION, _KEY_SALT, *parts]).encode()).hexdigest()


def document_content(document: Document) -> list[object]:
    """Return everything that a resolver or a parser can read in a document, including its trees."""
    parts = document.forms, document.rows, document.sentences, document.multiword_tokens
    return [*parts, document.written]


class Cache:
    """One file for each entry, with two lines of JSON: the version and checksum, then the value."""

    def __init__(self, folder: FilePath) -> None:
        self._folder = Path(folder)

    def get(self, key: str, schema: Any = Any) -> Any:
        """Return the stored value, or None if it is absent, damaged or does not fit the schema."""
        try:
            header, _, content = (self._folder / f"{key}.jsonl").read_bytes().partition(b"\n")
            return convert(json.loads(content), schema) if header == _header(key, content) else None
        except (OSError, ValueError, ValidationError):
            return None

    def put(self, key: str, value: object) -> None:
        """Store plain data, or an instance of a schema."""
        content = json.dumps(value, separators=(",", ":"), default=asdict).encode() + b"\n"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            # A temporary file could be left behind, and the checksum exposes a partial write.
            (self._folder / f"{key}.jsonl").write_bytes(_header(key, content) + b"\n" + content)
        except OSError as error:
            cause = f"cannot write to the cache: {error.strerror}."
            raise InputError(cause, Place(str(self._folder))) from None

    def get_or_compute(
        self,
        keys: Sequence[str],
        items: Sequence[T],
        compute: Callable[[list[T]], Iterable[Any]],
        schema: Any = Any,
    ) -> list[Any]:
        """Return each item's value, calling `compute` once with the items that have no entry.

        Each value is stored as soon as it is yielded, unless it is an exception.
        """
        values = [self.get(key, schema) for key in keys]
        missing = [index for index, value in enumerate(values) if value is None]
        for index, value in zip(missing, compute([items[i] for i in missing]), strict=True):
            values[index] = value
            if not isinstance(value, Exception):
                self.put(keys[index], value)
        return values


def _header(key: str, content: bytes) -> bytes:
    checksum = hashlib.sha256(key.encode() + content).hexdigest()
    return json.dumps({"version": VERSION, "sha256": checksum}).encode()


class CachedParser:
    """A `Parser` that parses only what the cache lacks."""

    def __init__(self, parser: Parser, cache: Cache) -> None:
        self._parser, self._cache, self.fingerprint = parser, cache, parser.fingerprint

    def parse_texts(self, texts: Sequence[Sequence[str]]) -> list[list[Paragraph]]:
        keys = [cache_key("parser", self.fingerprint, text) for text in texts]
        parsed = self._cache.get_or_compute(keys, texts, self._parser.parse_texts, _ParsedText)
        return [
            [[[Token(*token) for token in sentence] for sentence in block] for block in text]
            for text in parsed
        ]

    def parse_words(self, documents: Sequence[Document]) -> list[list[list[Columns]]]:
        keys = [cache_key("parser", self.fingerprint, document_content(d)) for d in documents]
        return self._cache.get_or_compute(keys, documents, self._parser.parse_words, _ParsedWords)
