"""Recovering the mentions of an answer in CRAC's text format, on the original words."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..document import Node, empty_node
from ..formats.crac import EMPTY, in_order
from ..problems import quoted
from .record import DROPPED, EXTRA_TEXT, Repair
from .tags import Token, tokens_of
from .word_alignment import Alignment, align

_REASONING_START = re.compile(r"\s*(?:<think(?:ing)?>|\[THINK\])")
_REASONING_END = re.compile(r"</think(?:ing)?>|\[/THINK\]")
_FENCED = re.compile(r"```(?:[\w-]*\r?\n)?(.*?)(?:```|\Z)", re.DOTALL)
# A lost bracket is put on a dropped word that is at most this far from its partner.
_MAX_BRACKET_DISTANCE = 30
# An answer that stops early must have this many words right to be known for the text's start.
_MIN_WORDS = 10
Edges = tuple[Node, Node]


class Recovered(NamedTuple):
    # From each mention's first and last node to its entity's label.
    mentions: Mapping[Edges, str]
    zeros: Sequence[Node]
    repairs: Sequence[Repair]
    # The position after the last word that was answered, and the share of right words up to it.
    reached: int
    similarity: float


def reasoning_end(answer: str, forms: Sequence[str]) -> int:
    """Return the offset after a tag that closes a model's reasoning, or 0 if there is none.

    The opening tag may be absent, since many chat templates put it into the prompt. Then a closing
    tag counts only if it cannot have been copied from the text's words, `forms`.
    """
    if not (found := _REASONING_END.search(answer)):
        return 0
    is_copied = not _REASONING_START.match(answer) and found[0] in "".join(forms)
    return 0 if is_copied else found.end()


def without_reasoning(answer: str, forms: Sequence[str]) -> str:
    """Remove a model's reasoning, which some servers leave in the reply and which holds drafts."""
    if end := reasoning_end(answer, forms):
        return answer[end:]
    return "" if _REASONING_START.match(answer) else answer


def recover(answer: str, forms: Sequence[str]) -> Recovered | None:
    """Return an answer's mentions on the words `forms`, or None if it is not a copy of them."""
    answer, known = without_reasoning(answer, forms), set(forms)
    found = [
        result
        for part in _candidate_parts(answer, len(forms))
        if (result := _recover(part, forms, known))
    ]
    if not found:
        return None
    # A model may give the text once as it is, and then with tags.
    best, part = max(found, key=lambda result: (len(result[0].mentions), result[0].reached))
    repairs = list(best.repairs)
    if outside := " ".join(answer.replace(part, " ", 1).split()):
        repairs.append(Repair(EXTRA_TEXT, 0, quoted(outside)))
    return best._replace(repairs=sorted(repairs, key=lambda repair: repair.word))


def _candidate_parts(answer: str, size: int) -> list[str]:
    """Return the parts of the answer that may be the annotated text, the likeliest first."""
    blocks = *_FENCED.findall(answer), *answer.split("\n"), *re.split(r"\n\s*\n", answer)
    large = (part for part in blocks if 2 * len(part.split()) >= min(size, len(answer.split())))
    return list(dict.fromkeys([*large, answer]))


def _recover(part: str, forms: Sequence[str], known: set[str]) -> tuple[Recovered, str] | None:
    tokens = tokens_of(part, known)
    is_zero = [token.form.startswith(EMPTY) and token.form not in known for token in tokens]
    words = [token.form for token, zero in zip(tokens, is_zero, strict=True) if not zero]
    alignment = align(words, forms)
    if not alignment.matched or 2 * alignment.matched < max(
        alignment.reached, min(len(forms), 2 * _MIN_WORDS)
    ):
        return None
    edges = list(_edges(is_zero, alignment))
    brackets = _Brackets(alignment)
    for token, token_edges in zip(tokens, edges, strict=True):
        brackets.read(token, token_edges)
    brackets.finish(is_cut=alignment.reached < len(forms))
    zeros = [first for (first, _), zero in zip(edges, is_zero, strict=True) if zero]
    repairs = [*alignment.repairs, *brackets.repairs]
    return Recovered(
        brackets.mentions, zeros, repairs, alignment.reached, alignment.matched / alignment.reached
    ), part


def _edges(is_zero: Sequence[bool], alignment: Alignment) -> Iterator[Edges]:
    """Yield for each token the node where a mention opened there starts, and where one ends."""
    words, before, decimals = iter(alignment.words), -1, Counter[int]()
    for zero in is_zero:
        if zero:
            decimals[before] += 1
            yield (node := empty_node(before, decimals[before], before < 0)), node
        else:
            covered = next(words)
            yield covered.start, (before := covered.stop - 1)


class _Brackets:
    def __init__(self, alignment: Alignment) -> None:
        self.mentions: dict[Edges, str] = {}
        self.repairs: list[Repair] = []
        self._last_word = alignment.reached - 1
        self._dropped = [repair.word for repair in alignment.repairs if repair.kind == DROPPED]
        self._open: dict[str, list[Node]] = {}

    def read(self, token: Token, edges: Edges) -> None:
        for fault in token.faults:
            self._note("malformed tag", edges[0], quoted(fault))
        for label, opens, closes in in_order(token.tags, self._open.get):
            if not closes:
                self._open.setdefault(label, []).append(edges[0])
            elif opens:
                self._add(label, *edges)
            else:
                waiting = self._open.get(label)
                first = waiting.pop() if waiting else self._opening(label, *edges)
                self._add(label, first, edges[1])

    def _opening(self, label: str, first: Node, last: Node) -> Node:
        at = bisect_left(self._dropped, first)
        first = (
            self._dropped[at - 1]
            if at and first - self._dropped[at - 1] <= _MAX_BRACKET_DISTANCE
            else first
        )
        self._note("bracket not opened", last, f"{label} starts at word {int(first) + 1}")
        return first

    def finish(self, is_cut: bool) -> None:
        for label, first in [
            (label, start) for label, starts in self._open.items() for start in starts
        ]:
            at = bisect_left(self._dropped, first)
            near = [
                word for word in self._dropped[at : at + 1] if word - first <= _MAX_BRACKET_DISTANCE
            ]
            if is_cut and not near and self._last_word - first <= _MAX_BRACKET_DISTANCE:
                self._note("bracket left open", first, f"{label} is cut off, and left out")
            else:
                last = near[0] if near else first
                self._note("bracket left open", first, f"{label} ends at word {int(last) + 1}")
                self._add(label, first, last)

    def _add(self, label: str, first: Node, last: Node) -> None:
        if first > last or last >= self._last_word + 1:
            self._note("mention of added words", first, f"{label} is left out")
        elif (first, last) in self.mentions:
            self._note(
                "repeated mention", first, f"{label} gives way to {self.mentions[first, last]}"
            )
        else:
            self.mentions[first, last] = label

    def _note(self, kind: str, node: Node, detail: str) -> None:
        self.repairs.append(Repair(kind, min(max(0, int(node)), self._last_word), detail))
