"""What the two ways of asking have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, ClassVar

from scorer.document import is_empty, reading_order
from scorer.repair.record import Repair

from .. import Document, Link, Mention, Resolution

_SHOWN_MENTIONS, _SHOWN_WORDS = 3, 8
# Each further mention keeps an entity in view for about this many more words.
_WORDS_PER_MENTION = 300


class Way(ABC):
    """One document's questions, and its entities as the answers come in."""

    needs: ClassVar[set[str]]
    schema: ClassVar[Mapping[str, Any] | None] = None

    def __init__(self, document: Document, mentions: Sequence[Mention]) -> None:
        self.document = document
        self.repairs: list[Repair] = []

    @abstractmethod
    def fields(self, window: range, carry: int) -> dict[str, str] | None:
        """What fills the prompt, or None if there is nothing to ask."""

    @abstractmethod
    def take(self, window: range, answer: str, is_cut_off: bool) -> int | None:
        """The position up to which the answer covers the text. None if it is unusable."""

    @abstractmethod
    def resolution(self) -> Resolution:
        """Once every window is done."""

    @classmethod
    @abstractmethod
    def example(cls, document: Document, window: range) -> tuple[Mapping[str, str], str]:
        """The fields and the right answer for the start of an annotated document."""

    def _listed(self, entities: Mapping[str, Sequence[Mention]], carry: int) -> str:
        def weight(label: str) -> int:
            return max(m.end for m in entities[label]) + _WORDS_PER_MENTION * len(entities[label])

        kept = set(sorted(entities, key=weight, reverse=True)[:carry])
        lines = (f"{label}: {self._named(own)}" for label, own in entities.items() if label in kept)
        return "\n".join(lines) or "(none)"

    def _named(self, mentions: Iterable[Mention]) -> str:
        texts: dict[str, str] = {}
        for mention in sorted(mentions, key=reading_order):
            words = self.document.forms[mention.start : mention.end]
            text = " ".join(words[:_SHOWN_WORDS]) + " …" * bool(words[_SHOWN_WORDS:])
            texts.setdefault(text.lower(), text)
        return " / ".join(list(texts.values())[:_SHOWN_MENTIONS])

    def _explained(self, resolution: Resolution, reasons: Iterable[str]) -> Resolution:
        """With a link from each mention to the one before, for its entity's reason."""
        links = [
            Link(mention, before, "llm", reason)
            for entity, reason in zip(resolution.entities, reasons, strict=True)
            for before, mention in pairwise(sorted(entity, key=reading_order))
        ]
        return replace(resolution, links=links, repairs=self.repairs)


def entities_within(document: Document, window: range) -> list[list[Mention]]:
    """An example's entities as spans of words, in the order in which they appear."""
    owners = {
        (mention.start, mention.end): (number, mention)
        for number, entity in enumerate(document.entities)
        for mention in entity
        if not is_empty(mention.head) and mention.end <= window.stop
    }
    entities: dict[int, list[Mention]] = {}
    for (start, end), (number, mention) in sorted(owners.items()):
        entities.setdefault(number, []).append(Mention.span(start, end, int(mention.head)))
    return list(entities.values())
