"""The strategy `inline`: the model copies the text with tags, as in CRAC's LLM track."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import ceil, floor

from scorer.repair.record import Repair
from scorer.repair.recovery import recover
from scorer.spacing import Span, with_no_break_spaces

from .. import Document, Mention, Resolution
from .strategy import Strategy, gold_entities

_MAX_LABEL_LENGTH = 9


class InlineStrategy(Strategy):
    def __init__(self, document: Document, mentions: Sequence[Mention]) -> None:
        super().__init__(document, mentions)
        self._entities: dict[str, list[Mention]] = {}
        self._labels: dict[Span, str] = {}
        # The number of the highest label so far, and how many words have been answered.
        self._highest_number = self._answered = 0

    def prompt_fields(self, window: range, carry: int) -> dict[str, str]:
        words = map(with_no_break_spaces, self.document.forms[window.start : window.stop])
        return {
            "text": " ".join(words),
            "entities": self._list_entities(self._entities, carry),
            "next": f"e{self._highest_number + 1}",
        }

    def read_answer(self, window: range, answer: str, is_cut_off: bool) -> int | None:
        start = window.start
        recovered = recover(answer, self.document.forms[start : window.stop])
        if not recovered or start + recovered.reached <= self._answered:
            return None
        self.repairs += (repair._replace(word=start + repair.word) for repair in recovered.repairs)
        labels: dict[Span, str] = {}
        for (first, last), label in sorted(recovered.mentions.items()):
            # Empty nodes lie between whole positions, so a span of nothing else comes out empty.
            span = start + ceil(first), start + floor(last) + 1
            if span[0] >= span[1] or span in labels:
                repair = Repair("mention of a zero", span[1] - 1, f"{label} is left out")
                self.repairs.append(repair)
            else:
                labels[span] = label
        entity_of = self._match_labels(labels)
        for span, label in labels.items():
            # In the overlap the earlier answer stands, since it saw more of the preceding text.
            if span[1] > self._answered:
                entity = entity_of[label] = entity_of.get(label) or self._new_label(label, labels)
                self._labels[span] = entity
                self._entities.setdefault(entity, []).append(Mention.span(*span, span[0]))
        self._answered = start + recovered.reached
        return self._answered

    def _match_labels(self, labels: Mapping[Span, str]) -> dict[str, str]:
        """Map an answer's labels to those of the earlier entities that they stand for.

        A known label keeps its meaning, and a new one is matched by the mentions in the overlap.
        If most known labels there have changed meaning, the model has started counting again,
        and only the overlap is trusted.
        """
        pairs = Counter((labels[s], self._labels[s]) for s in labels if s in self._labels)
        matched = {label: earlier for (label, earlier), _ in reversed(pairs.most_common())}
        is_unchanged = [matched[label] == label for label in matched if label in self._entities]
        if sum(is_unchanged) < len(is_unchanged) / 2:
            repair = Repair("labels started again", self._answered, "the overlap joins them")
            self.repairs.append(repair)
            return matched
        return matched | {label: label for label in labels.values() if label in self._entities}

    def _new_label(self, label: str, labels: Mapping[Span, str]) -> str:
        """Return a label for a new entity: the model's, unless an earlier entity has it."""
        if label in self._entities:
            label = f"e{max(self._highest_number, *map(_label_number, labels.values())) + 1}"
        self._highest_number = max(self._highest_number, _label_number(label))
        return label

    def resolution(self) -> Resolution:
        spans = ([(m.start, m.end) for m in entity] for entity in self._entities.values())
        reasons = (f"the model put both in its entity {label}" for label in self._entities)
        return self._with_links(Resolution.from_spans(self.document, spans), reasons)

    @classmethod
    def example(cls, document: Document, window: range) -> tuple[Mapping[str, str], str]:
        tags: dict[int, list[str]] = {position: [] for position in window}
        for number, entity in enumerate(gold_entities(document, window), 1):
            for mention in entity:
                if mention.end - mention.start == 1:
                    tags[mention.start].append(f"[e{number}]")
                else:
                    tags[mention.start].append(f"[e{number}")
                    tags[mention.end - 1].append(f"e{number}]")
        pairs = zip(map(with_no_break_spaces, document.forms), tags.values(), strict=False)
        words = (f"{form}|{','.join(brackets)}" if brackets else form for form, brackets in pairs)
        return cls(document, ()).prompt_fields(window, 0), " ".join(words)


def _label_number(label: str) -> int:
    """Return the 12 of e12, or 0 if the label has no number of a sensible length."""
    return int(label[1:]) if label[1:].isdecimal() and len(label) <= _MAX_LABEL_LENGTH else 0
