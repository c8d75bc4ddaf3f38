"""The model copies the text with tags on its mentions, as in the LLM track of CRAC."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import ceil, floor
from typing import ClassVar

from scorer.repair.record import Repair
from scorer.repair.recovery import recover
from scorer.spacing import Span, with_no_break_spaces

from .. import Document, Mention, Resolution
from .ways import Way, entities_within


class Inline(Way):
    needs: ClassVar[set[str]] = set()

    def __init__(self, document: Document, mentions: Sequence[Mention]) -> None:
        super().__init__(document, mentions)
        self._entities: dict[str, list[Mention]] = {}
        self._labels: dict[Span, str] = {}
        # The number of the highest label so far, and how many words have been answered.
        self._highest = self._done = 0

    def fields(self, window: range, carry: int) -> dict[str, str]:
        return {
            "text": " ".join(
                map(with_no_break_spaces, self.document.forms[window.start : window.stop])
            ),
            "entities": self._listed(self._entities, carry),
            "next": f"e{self._highest + 1}",
        }

    def take(self, window: range, answer: str, is_cut_off: bool) -> int | None:
        start = window.start
        recovered = recover(answer, self.document.forms[start : window.stop])
        if not recovered or start + recovered.reached <= self._done:
            return None
        self.repairs += (one._replace(word=start + one.word) for one in recovered.repairs)
        found: dict[Span, str] = {}
        for (first, last), label in sorted(recovered.mentions.items()):
            span = start + ceil(first), start + floor(last) + 1
            if span[0] >= span[1] or span in found:
                self.repairs.append(
                    Repair("mention of a zero", span[1] - 1, f"{label} is left out")
                )
            else:
                found[span] = label
        meant = self._meanings(found)
        for span, label in found.items():
            # In the overlap the earlier answer stands, since it had more of what comes before.
            if span[1] > self._done:
                own = meant.get(label) or meant.setdefault(label, self._unused(label, found))
                self._labels[span] = own
                self._entities.setdefault(own, []).append(Mention.span(*span, span[0]))
        self._done = start + recovered.reached
        return self._done

    def _meanings(self, found: Mapping[Span, str]) -> dict[str, str]:
        """The earlier entities that an answer's labels stand for.

        The overlap shows this where a label is new, or the model has started to count again.
        """
        shared = Counter(
            (label, self._labels[s]) for s, label in found.items() if s in self._labels
        )
        shown = {label: earlier for (label, earlier), _ in reversed(shared.most_common())}
        reused = [label == earlier for label, earlier in shown.items() if label in self._entities]
        if 2 * sum(reused) < len(reused):
            self.repairs.append(
                Repair("labels started again", self._done, "the overlap joins them")
            )
            return shown
        return shown | {label: label for label in found.values() if label in self._entities}

    def _unused(self, label: str, found: Mapping[Span, str]) -> str:
        if label in self._entities:
            label = f"e{max(self._highest, *map(_number, found.values())) + 1}"
        self._highest = max(self._highest, _number(label))
        return label

    def resolution(self) -> Resolution:
        spans = ([(m.start, m.end) for m in entity] for entity in self._entities.values())
        reasons = (f"the model put both in its entity {label}" for label in self._entities)
        return self._explained(Resolution.from_spans(self.document, spans), reasons)

    @classmethod
    def example(cls, document: Document, window: range) -> tuple[Mapping[str, str], str]:
        tags: dict[int, list[str]] = {}
        for number, entity in enumerate(entities_within(document, window), 1):
            for mention in entity:
                first, last = mention.start, mention.end - 1
                own = [f"[e{number}]"] if first == last else [f"[e{number}", f"e{number}]"]
                for at, tag in zip((first, last), own, strict=False):
                    tags.setdefault(at, []).append(tag)
        words = (
            with_no_break_spaces(document.forms[at])
            + ("|" + ",".join(tags[at]) if at in tags else "")
            for at in window
        )
        return cls(document, ()).fields(window, 0), " ".join(words)


def _number(label: str) -> int:
    return int(label[1:]) if label[1:].isdecimal() and len(label) < 10 else 0
