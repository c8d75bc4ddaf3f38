"""The base class of the two prompting strategies, which the option `way` chooses between."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, ClassVar

from scorer.document import is_empty, reading_order
from scorer.repair.record import Repair

from .. import Document, Link, Mention, Resolution

# How much of an earlier entity a prompt shows: mentions, and words of each.
_SHOWN_MENTIONS, _SHOWN_WORDS = 3, 8
# In choosing which entities to show, each mention counts as much as being this many words nearer.
_WORDS_PER_MENTION = 300


class Strategy(ABC):
    """Fills the prompts for one document, and collects its entities from the answers."""

    # The resolver's `NEEDS`, and the JSON schema of an answer if it has one.
    needs: ClassVar[set[str]] = set()
    schema: ClassVar[Mapping[str, Any] | None] = None

    def __init__(self, document: Document, mentions: Sequence[Mention]) -> None:
        self.document, self.mentions = document, sorted(mentions, key=reading_order)
        self.repairs: list[Repair] = []

    @abstractmethod
    def prompt_fields(self, window: range, carry: int) -> dict[str, str] | None:
        """Return the fields, with up to `carry` earlier entities, or None to skip the window."""

    @abstractmethod
    def read_answer(self, window: range, answer: str, is_cut_off: bool) -> int | None:
        """Record an answer, and return the position that it reaches, or None if it is unusable."""

    @abstractmethod
    def resolution(self) -> Resolution:
        """Return the entities, once every window is answered."""

    @classmethod
    @abstractmethod
    def example(cls, document: Document, window: range) -> tuple[Mapping[str, str], str]:
        """Return the fields and the right answer for the start of an annotated document."""

    def _list_entities(self, entities: Mapping[str, Sequence[Mention]], carry: int) -> str:
        """List the `carry` most recent and most often mentioned entities, one to a line."""

        def salience(label: str) -> int:
            return max(m.end for m in entities[label]) + _WORDS_PER_MENTION * len(entities[label])

        kept = set(sorted(entities, key=salience, reverse=True)[:carry])
        lines = (f"{label}: {self._texts(entities[label])}" for label in entities if label in kept)
        return "\n".join(lines) or "(none)"

    def _texts(self, mentions: Iterable[Mention]) -> str:
        """Return the first few different texts of an entity's mentions."""
        texts: dict[str, str] = {}
        for mention in sorted(mentions, key=reading_order):
            words = self.document.forms[mention.start : mention.end]
            text = " ".join(words[:_SHOWN_WORDS]) + (" …" if len(words) > _SHOWN_WORDS else "")
            texts.setdefault(text.lower(), text)
        return " / ".join(list(texts.values())[:_SHOWN_MENTIONS])

    def _with_links(self, resolution: Resolution, reasons: Iterable[str]) -> Resolution:
        """Add the repairs, and link each mention to the one before it with its entity's reason."""
        links = [
            Link(mention, before, "llm", reason)
            for entity, reason in zip(resolution.entities, reasons, strict=True)
            for before, mention in pairwise(sorted(entity, key=reading_order))
        ]
        return replace(resolution, links=links, repairs=self.repairs)


def gold_entities(document: Document, window: range) -> list[list[Mention]]:
    """Return an example's entities as contiguous spans of words, in order of appearance."""
    by_span = {
        (mention.start, mention.end): (number, mention)
        for number, entity in enumerate(document.entities)
        for mention in entity
        if not is_empty(mention.head) and mention.end <= window.stop
    }
    entities: dict[int, list[Mention]] = {}
    for (start, end), (number, mention) in sorted(by_span.items()):
        entities.setdefault(number, []).append(Mention.span(start, end, int(mention.head)))
    return list(entities.values())
