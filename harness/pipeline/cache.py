"""The `--cache` folder. Each result is stored under a hash of everything that determines it."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from resolvers import Decision, Link, Mention, Resolution
from scorer import Document, InputError
from scorer.formats.lines import FilePath
from scorer.problems import Place
from scorer.repair.record import Repair

from ..text.parser import Columns, Paragraph, Parser, Token

VERSION = 1
# The first releases put their version in every key. It stays fixed so that their entries are found.
_KEY_SALT = "0.1.0"
T = TypeVar("T")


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

    def get(self, key: str) -> Any:
        """Return the stored value, or None if the entry is absent or damaged."""
        try:
            header, _, content = (self._folder / f"{key}.jsonl").read_bytes().partition(b"\n")
        except OSError:
            return None
        return json.loads(content) if header == _header(key, content) else None

    def put(self, key: str, value: object) -> None:
        """Store a value that can be written as JSON."""
        content = json.dumps(value, separators=(",", ":")).encode() + b"\n"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            # A temporary file could be left behind, and the checksum exposes a partial write.
            (self._folder / f"{key}.jsonl").write_bytes(_header(key, content) + b"\n" + content)
        except OSError as error:
            cause = f"cannot write to the cache: {error.strerror}."
            raise InputError(cause, Place(str(self._folder))) from None

    def get_or_compute(
        self, keys: Sequence[str], items: Sequence[T], compute: Callable[[list[T]], Iterable[Any]]
    ) -> list[Any]:
        """Return each item's value, calling `compute` once with the items that have no entry.

        Each value is stored as soon as it is yielded, unless it is an exception.
        """
        values = [self.get(key) for key in keys]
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
        return [
            [[[Token(*token) for token in sentence] for sentence in block] for block in text]
            for text in self._cache.get_or_compute(keys, texts, self._parser.parse_texts)
        ]

    def parse_words(self, documents: Sequence[Document]) -> list[list[list[Columns]]]:
        keys = [cache_key("parser", self.fingerprint, document_content(d)) for d in documents]
        return self._cache.get_or_compute(keys, documents, self._parser.parse_words)


def encode_resolution(resolution: Resolution) -> dict[str, Any]:
    """Return a resolution as JSON data, with numbers for mentions and text for evidence."""
    numbers: dict[Mention, int] = {}

    def number(mention: Mention) -> int:
        return numbers.setdefault(mention, len(numbers))

    return {
        "entities": [list(map(number, entity)) for entity in resolution.entities],
        "links": [
            [number(mention), number(antecedent), rule, str(evidence)]
            for mention, antecedent, rule, evidence in resolution.links
        ],
        "hidden": list(map(number, resolution.hidden)),
        "decisions": [
            [number(mention), rule, str(note), [[number(m), str(why)] for m, why in rejected]]
            for mention, rule, note, rejected in resolution.decisions
        ],
        "features": [[number(m), list(map(str, v))] for m, v in resolution.features.items()],
        "scores": [[number(m), float(score)] for m, score in resolution.scores.items()],
        "headless": list(map(number, resolution.headless)),
        "repairs": resolution.repairs,
        # Last, when every mention has its number.
        "mentions": [[list(map(int, nodes)), int(head)] for nodes, head in numbers],
    }


def decode_resolution(data: dict[str, Any]) -> Resolution:
    """The inverse of `encode_resolution`."""
    mentions = [Mention(tuple(nodes), head) for nodes, head in data["mentions"]]
    return Resolution(
        [[mentions[i] for i in entity] for entity in data["entities"]],
        [Link(mentions[i], mentions[j], *reason) for i, j, *reason in data["links"]],
        {mentions[i] for i in data["hidden"]},
        [
            Decision(mentions[i], rule, note, [(mentions[j], why) for j, why in rejected])
            for i, rule, note, rejected in data["decisions"]
        ],
        {mentions[i]: features for i, features in data["features"]},
        {mentions[i]: score for i, score in data["scores"]},
        {mentions[i] for i in data["headless"]},
        [Repair(*repair) for repair in data.get("repairs", ())],
    )
