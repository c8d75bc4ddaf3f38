"""The strategy `group`: the model is shown numbered mentions, and lists those that corefer."""

import json
import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise
from typing import Any, ClassVar

from scorer.problems import quoted
from scorer.repair.record import CUT_OFF, EXTRA_TEXT, Repair
from scorer.repair.recovery import without_reasoning

from .. import Document, Link, Mention, Resolution
from .strategy import Strategy, gold_entities

# A list of numbers, which may be quoted or follow a #.
_LIST = r'\[[\s"#]*[0-9]{1,9}(?:[\s"#]*,[\s"#]*[0-9]{1,9})*[\s",]*\]'
# A list of such lists, or an empty list. A group holds the closing bracket, if it is there.
_LISTS = re.compile(rf"\[\s*(?:{_LIST}[\s,]*)+(\]?)|(?<=:)\s*\[\s*(\])|\A\s*\[\s*(\])")
# What is left of a well-formed answer without its lists.
_WRAPPER = re.compile(r'\s*(\{\s*"entities"\s*:\s*\})?\s*')


class GroupingStrategy(Strategy):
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
        self._starts = [mention.start for mention in self.mentions]
        self._links: list[Link] = []

    def _indexes_in(self, window: range) -> range:
        """Return the indexes of the mentions that start in a window. Numbers are indexes plus 1."""
        first = bisect_left(self._starts, window.start)
        return range(first, bisect_left(self._starts, window.stop))

    def prompt_fields(self, window: range, carry: int) -> dict[str, str] | None:
        if not (indexes := self._indexes_in(window)):
            return None
        words = {position: self.document.forms[position] for position in window}
        for index in reversed(indexes):
            mention = self.mentions[index]
            words[mention.start] = f"<{index + 1}>{words[mention.start]}"
            words[min(mention.end, window.stop) - 1] += f"</{index + 1}>"
        earlier = self.mentions[: indexes.start]
        numbers = {mention: number for number, mention in enumerate(earlier, 1)}
        joined = map(list, Resolution.from_links(earlier, self._links).entities)
        entities = {str(numbers[entity[0]]): entity for entity in joined if entity[0] in numbers}
        text, listed = " ".join(words.values()), self._list_entities(entities, carry)
        return {"text": text, "entities": listed, "next": str(indexes.start + 1)}

    def read_answer(self, window: range, answer: str, is_cut_off: bool) -> int | None:
        answer = without_reasoning(answer, self.document.forms[window.start : window.stop])
        if not (matches := list(_LISTS.finditer(answer))):
            return None
        # Take the last of the longest, since a model may first repeat the prompt's example.
        match = max(reversed(matches), key=lambda candidate: len(candidate[0]))
        outside = answer[: match.start()] + answer[match.end() :]
        if is_cut_off or not any(match.groups()):
            self.repairs.append(Repair(CUT_OFF, window.start, "only its whole lists are used"))
        elif not _WRAPPER.fullmatch(outside):
            self.repairs.append(Repair(EXTRA_TEXT, window.start, quoted(outside.strip())))
        seen: set[int] = set()
        for listed in re.findall(_LIST, match[0]):
            numbers = [int(number) for number in re.findall("[0-9]+", listed)]
            group = [self.mentions[n - 1] for n in numbers if self._is_usable(n, window, seen)]
            self._links += (Link(later, earlier) for earlier, later in pairwise(group))
        return window.stop

    def _is_usable(self, number: int, window: range, seen: set[int]) -> bool:
        if not 1 <= number <= self._indexes_in(window).stop:
            self.repairs.append(Repair("unknown mention", window.start, f"{number} is left out"))
            return False
        if number in seen:
            detail = f"{number} stays in its first list"
            self.repairs.append(Repair("repeated mention", self._starts[number - 1], detail))
            return False
        seen.add(number)
        return True

    def resolution(self) -> Resolution:
        joined = Resolution.from_links(self.mentions, self._links)
        return self._with_links(joined, ["the model grouped them"] * len(joined.entities))

    @classmethod
    def example(cls, document: Document, window: range) -> tuple[Mapping[str, str], str]:
        entities = gold_entities(document, window)
        strategy = cls(document, list(chain(*entities)))
        numbers = {mention: number for number, mention in enumerate(strategy.mentions, 1)}
        groups = [sorted(numbers[m] for m in entity) for entity in entities if len(entity) > 1]
        bare = {"text": " ".join(document.forms[: window.stop]), "entities": "(none)", "next": "1"}
        return strategy.prompt_fields(window, 0) or bare, json.dumps({"entities": groups})
