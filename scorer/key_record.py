"""What a result says of its key: a hash, and notes on the links that were not scored."""

from collections import Counter

from .document import SPLIT_ANTECEDENT, Document
from .fingerprint import key_digest, short_hash
from .formats.names import UNIVERSAL_ANAPHORA
from .formats.table import NAMING_ENTITIES
from .links import scored_layer
from .problems import InputError
from .settings import Settings

_NOTES = {
    "groups": "The key's split antecedents ({:,}) are not scored. --split-antecedents scores them.",
    "deixis": "The key's mentions of discourse deixis ({:,}) are not scored. --deixis scores them.",
    "topics": "The key has topics, but each document is scored by itself. --across-documents "
    "scores the links between documents too.",
    "local ids": "The key's global.Entity calls its ids GRP, which hold only within a document. "
    "Here, mentions with the same id are one entity in all documents.",
    "no ids": "The key's format gives entities no ids, so none of them spans documents.",
    "no deixis": "The key has no discourse deixis, so there is nothing to recall.",
}


class KeyRecord:
    """Is given each document of a key as it is read."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.digests: list[bytes] = []
        self._counts: Counter[str] = Counter()
        self._topics: set[str] = set()

    def add(self, key: Document) -> Document:
        """Record a document, and return it."""
        if self._settings.deixis and not key.deixis and key.format != UNIVERSAL_ANAPHORA:
            cause = "--deixis needs the Universal Anaphora format's column DISCOURSE_DEIXIS."
            raise InputError(f"{cause} A key in the format {key.format} has none.", key.place)
        self.digests.append(key_digest(scored_layer(key, self._settings), self._settings))
        groups = {link.anaphor for link in key.entity_links if link.kind == SPLIT_ANTECEDENT}
        self._counts.update(groups=len(groups), deixis=len(key.deixis), topics=len(key.topics))
        self._counts["local ids"] += "GRP" in key.entity_fields.split("-")
        self._counts["no ids"] += key.format not in NAMING_ENTITIES
        self._topics.update(topic for _, topic in key.topics)
        return key

    @property
    def units(self) -> int:
        """The number of documents or, across documents, of pools."""
        pools = {None: len(self.digests), "topic": len(self._topics), "all": 1}
        return pools[self._settings.across_documents]

    @property
    def hash(self) -> str:
        """The signature's `key`."""
        return short_hash(self.digests)

    @property
    def notes(self) -> list[str]:
        """A sentence for each thing in the key that these settings leave out, or may misread."""
        settings, counts = self._settings, self._counts
        applies = {
            "groups": counts["groups"] and not settings.split_antecedents,
            "deixis": counts["deixis"] and not settings.deixis,
            "topics": counts["topics"] > len(self._topics) and not settings.across_documents,
            "local ids": counts["local ids"] and settings.across_documents,
            "no ids": counts["no ids"] and settings.across_documents,
            "no deixis": settings.deixis and not counts["deixis"],
        }
        return [note.format(counts[kind]) for kind, note in _NOTES.items() if applies[kind]]
