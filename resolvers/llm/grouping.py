"""The model is shown numbered mentions, and gives lists of their numbers."""

import json
import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise
from typing import Any, ClassVar

from scorer.document import reading_order
from scorer.problems import quoted
from scorer.repair.record import CUT_OFF, EXTRA_TEXT, Repair
from scorer.repair.recovery import without_reasoning

from .. import Document, Link, Mention, Resolution
from .ways import Way, entities_within

_LIST = r'\[[\s"#]*[0-9]{1,9}(?:[\s"#]*,[\s"#]*[0-9]{1,9})*[\s",]*\]'
_LISTS = re.compile(rf"\[\s*(?:{_LIST}[\s,]*)+(\]?)|(?<=:)\s*\[\s*(\])|\A\s*\[\s*(\])")
_WRAPPER = re.compile(r'\s*(\{\s*"entities"\s*:\s*\})?\s*')


class Grouping(Way):
    needs: ClassVar[set[str]] = {"mentions"}
    schema: ClassVar[Mapping[str, Any]] = {
        "type": "object",
        "properties": {
            "entities": {"type": "array", "items": {"type": "array", "items": {"type": "integer"}}}
        },
        "required": ["entities"],
        "additionalProperties": False,
    }

    def __init__(self, document: Document, mentions: Sequence[Mention]) -> None:
        super().__init__(document, mentions)
        self._mentions = sorted(mentions, key=reading_order)
        self._starts = [mention.start for mention in self._mentions]
        self._links: list[Link] = []

    def _within(self, window: range) -> range:
        """The indexes of the mentions that start in it. A mention's number is one more."""
        return range(
            bisect_left(self._starts, window.start), bisect_left(self._starts, window.stop)
        )

    def fields(self, window: range, carry: int) -> dict[str, str] | None:
        if not (own := self._within(window)):
            return None
        words = {at: self.document.forms[at] for at in window}
        for index in reversed(own):
            mention = self._mentions[index]
            words[mention.start] = f"<{index + 1}>{words[mention.start]}"
            words[min(mention.end, window.stop) - 1] += f"</{index + 1}>"
        earlier = self._mentions[: own.start]
        numbers = {mention: number for number, mention in enumerate(earlier, 1)}
        joined = map(list, Resolution.from_links(earlier, self._links).entities)
        entities = {str(numbers[entity[0]]): entity for entity in joined if entity[0] in numbers}
        listed = self._listed(entities, carry)
        return {"text": " ".join(words.values()), "entities": listed, "next": str(own.start + 1)}

    def take(self, window: range, answer: str, is_cut_off: bool) -> int | None:
        answer = without_reasoning(answer)
        # The last of the longest, since a model may first repeat the prompt's example.
        found = max(
            reversed(list(_LISTS.finditer(answer))), key=lambda one: len(one[0]), default=None
        )
        if not found:
            return None
        outside = answer[: found.start()] + answer[found.end() :]
        if is_cut_off or not any(found.groups()):
            self.repairs.append(Repair(CUT_OFF, window.start, "only its whole lists are used"))
        elif not _WRAPPER.fullmatch(outside):
            self.repairs.append(Repair(EXTRA_TEXT, window.start, quoted(outside.strip())))
        seen: set[int] = set()
        for written in re.findall(_LIST, found[0]):
            numbers = [int(number) for number in re.findall("[0-9]+", written)]
            group = [self._mentions[n - 1] for n in numbers if self._is_usable(n, window, seen)]
            self._links += (Link(later, earlier) for earlier, later in pairwise(group))
        return window.stop

    def _is_usable(self, number: int, window: range, seen: set[int]) -> bool:
        if not 1 <= number <= self._within(window).stop:
            self.repairs.append(Repair("unknown mention", window.start, f"{number} is left out"))
            return False
        if number in seen:
            detail = f"{number} stays in its first list"
            self.repairs.append(Repair("repeated mention", self._starts[number - 1], detail))
            return False
        seen.add(number)
        return True

    def resolution(self) -> Resolution:
        joined = Resolution.from_links(self._mentions, self._links)
        return self._explained(joined, ["the model grouped them"] * len(joined.entities))

    @classmethod
    def example(cls, document: Document, window: range) -> tuple[Mapping[str, str], str]:
        entities = entities_within(document, window)
        way = cls(document, list(chain(*entities)))
        numbers = {mention: number for number, mention in enumerate(way._mentions, 1)}
        groups = [sorted(map(numbers.__getitem__, entity)) for entity in entities if entity[1:]]
        bare = {"text": " ".join(document.forms[: window.stop]), "entities": "(none)", "next": "1"}
        return way.fields(window, 0) or bare, json.dumps({"entities": groups})
