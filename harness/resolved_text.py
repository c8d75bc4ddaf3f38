"""What a loaded model returns for a text."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .pipeline.inputs import PreparedDocument
from .plugins.output import Output
from .products.rewriting.rewriter import Replacement, Resolved, Rewriter
from .report.notebook import record_and_draft
from .report.reader import Draft, as_iframe

_NAMES_SHOWN = 5


@dataclass(frozen=True)
class TextMention:
    text: str
    start_char: int
    end_char: int
    # Of its link, and of its being the one whom the entity is named for.
    probability: float | None
    sureness: float | None
    reason: str | None = field(repr=False)


@dataclass(frozen=True)
class TextEntity:
    name: str
    type: str | None
    mentions: Sequence[TextMention]

    def __repr__(self) -> str:
        return f"<{self.name!r} ({self.type or 'no type'}): {[m.text for m in self.mentions]}>"


@dataclass(frozen=True)
class TextQuotation:
    text: str
    start_char: int
    end_char: int
    speaker: TextEntity | None
    addressee: TextEntity | None
    probability: float | None
    reason: str = field(repr=False)


def parts_of(prepared: PreparedDocument, output: Output) -> tuple[dict[str, Any], Draft, bool]:
    """Return the arguments of `ResolvedText`."""
    return *record_and_draft(prepared, output), prepared.markup is not None


class ResolvedText:
    """A text with its entities, from a `Model`. A notebook shows it with the mentions marked.

    Offsets count the characters of `text` from 0, with the end excluded.
    """

    def __init__(self, _record: dict[str, Any], _draft: Draft, _has_markup: bool) -> None:
        self._record, self._draft = _record, _draft
        found = _draft.entities, _draft.quotations, _draft.listed, _draft.sureness
        self._resolved = Resolved(_draft.document, *found, _draft.fields["system"], _has_markup)

    @property
    def text(self) -> str:
        """The text as it was given."""
        return self._draft.document.text

    @cached_property
    def entities(self) -> list[TextEntity]:
        """The entities in order of appearance, each with `name`, `type` and `mentions`.

        A mention has `text`, `start_char`, `end_char`, `probability`, `sureness` and `reason`.
        """
        return [
            TextEntity(entry["name"], entry["type"], tuple(map(_mention, mentions)))
            for entry, mentions in zip(self._record["cast"], self._record["entities"], strict=True)
        ]

    @cached_property
    def quotations(self) -> list[TextQuotation]:
        """The quotations, each with `text`, `start_char`, `end_char`, `probability` and `reason`.

        Their `speaker` and `addressee` are each one of `entities`, or None.
        """
        entities = dict(enumerate(self.entities))
        return [
            TextQuotation(
                self.text[quotation["start_char"] : quotation["end_char"]],
                quotation["start_char"],
                quotation["end_char"],
                entities.get(quotation["speaker"]),
                entities.get(quotation["addressee"]),
                quotation["probability"],
                quotation["reason"],
            )
            for quotation in self._record["quotations"]
        ]

    def rewritten(self, threshold: float | None = None) -> str:
        """Return the text with names in place of pronouns, wherever that leaves sound English.

        Args:
            threshold: The lowest sureness of a pronoun that is replaced, from 0 to 1. None is the
                default threshold, or no threshold for a resolver that gives no probabilities.

        Raises:
            InputError: A threshold is given, and the resolver gives no probabilities.
        """
        return Rewriter(self._resolved, threshold).text

    def replacements(self, threshold: float | None = None) -> list[Replacement]:
        """List what `rewritten` changes.

        Args:
            threshold: As in `rewritten`.

        Returns:
            A named tuple for each pronoun: `original`, with its `start_char` and `end_char` in
            this text; `text`, with its `new_start_char` and `new_end_char` in the rewritten one;
            and `entity`, an index into `entities`.
        """
        return Rewriter(self._resolved, threshold).replacements

    def to_dict(self) -> dict[str, Any]:
        """Return the record that `harness resolve --format jsonl` writes."""
        return deepcopy(self._record)

    def _repr_html_(self) -> str:
        return as_iframe([self._draft])

    def __repr__(self) -> str:
        names = [entity.name for entity in self.entities]
        shown = ", ".join(
            [*map(repr, names[:_NAMES_SHOWN]), *["..."] * (len(names) > _NAMES_SHOWN)]
        )
        return f"<ResolvedText of {len(self.text):,} characters, with the entities [{shown}]>"


def _mention(record: dict[str, Any]) -> TextMention:
    place = record["text"], record["start_char"], record["end_char"]
    return TextMention(
        *place, record.get("probability"), record.get("sureness"), record["evidence"]
    )
