"""A file of answers in CRAC's text format, repaired against the key's words."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise

from ..document import Document
from ..formats.brackets import Brackets
from ..formats.crac import EMPTY, document_of
from ..formats.folders import is_folder
from ..formats.lines import BYTE_ORDER_MARK, STDIN, FilePath, display_name, read_lines
from ..formats.names import CRAC_TEXT
from ..formats.reading import Documents, open_lines
from ..formats.table import BY_CHARACTERS, parse_format
from ..pairing import MissingDocument
from ..problems import InputError, Log, Place, quoted
from .record import EXTRA_TEXT, Repair
from .recovery import Recovered, reasoning_end, recover
from .tags import tokens_of

# How many lines are searched for a document's answer. As many again may hold a later version.
_LOOKAHEAD_LINES = 20
# A line that copies this share of the words correctly ends the search.
_CLEAR_SIMILARITY = 0.9
Paired = Iterator[tuple[Document, Document | MissingDocument]]


def paired_answers(
    keys: Iterable[Document], source: Documents, format: str | None, log: Log
) -> Paired | None:
    """Pair each key document with its repaired answer. Return None if the file is not CRAC text."""
    if not isinstance(source, str | os.PathLike) or is_folder(source):
        return None
    # Stdin can be read only once, so its format cannot be looked into.
    found = parse_format(format)[0] or (CRAC_TEXT if source == STDIN else open_lines(source)[0])
    return _paired(keys, source, log) if found == CRAC_TEXT else None


def _paired(keys: Iterable[Document], path: FilePath, log: Log) -> Paired:
    """Pair each document with the line that copies its words. Lines must be in the key's order."""
    lines, name = read_lines(path), display_name(path)
    stripped = (line.removeprefix(BYTE_ORDER_MARK).strip(" \t\r\n") for line in lines)
    unread = ((number, line) for number, line in enumerate(stripped, 1) if line)
    upcoming: deque[tuple[int, str]] = deque()
    # A key document and its answer wait a turn, so that the last pair can take in trailing lines.
    pending: list[tuple[Document, Document | MissingDocument]] = []
    for number, (key, following) in enumerate(pairwise(chain(keys, [Document(None, ())])), 1):
        upcoming.extend(islice(unread, 2 * _LOOKAHEAD_LINES - len(upcoming)))
        yield from pending
        pending = [(key, _answer(key, following, number, upcoming, name, log))]
    for key, answer in pending:
        left = list(chain(upcoming, unread))
        if isinstance(answer, Document):
            for line, text in left:
                if any(token.tags for token in tokens_of(text, ())):
                    cause = "this line answers no document of the key, or is out of order."
                    raise InputError(f"{cause} Each answer must be one line.", Place(name, line))
            answer = replace(answer, repairs=[*answer.repairs, *_skipped(left, len(key.forms) - 1)])
        yield key, answer


def _answer(
    key: Document,
    following: Document,
    number: int,
    upcoming: deque[tuple[int, str]],
    path: str,
    log: Log,
) -> Document | MissingDocument:
    if key.format in BY_CHARACTERS or (key.forms and not any(key.forms)):
        raise InputError("--repair needs a key that is split into words.", key.place)
    if not key.forms:
        return Document(None, (), format=CRAC_TEXT, place=Place(path))
    found: dict[int, Recovered] = {}
    for at, (_, line) in enumerate(islice(upcoming, _LOOKAHEAD_LINES)):
        if recovered := recover(line, key.forms):
            found[at] = recovered
            if recovered.similarity >= _CLEAR_SIMILARITY:
                break
    if not found:
        name = quoted(key.id, 200) if key.id else f"number {number}"
        cause = f"no line copies enough of document {name} of the key to be repaired."
        return MissingDocument(Place(path, upcoming[0][0] if upcoming else None), cause, "")
    first = max(found, key=lambda at: found[at].similarity)
    later = [line for _, line in islice(upcoming, first + 1, None)]
    distance, answer = _final_answer(found[first], later, key.forms, following.forms)
    *before, (line_number, _) = (upcoming.popleft() for _ in range(first + distance + 1))
    document = _document(key.forms, answer, Place(path, line_number), log)
    return replace(document, repairs=[*_skipped(before, 0), *answer.repairs])


def _final_answer(
    first: Recovered, later: Sequence[str], forms: Sequence[str], next_forms: Sequence[str]
) -> tuple[int, Recovered]:
    """Look past a copy without tags, or a draft within reasoning, to the answer that follows it.

    Return how many lines after `first` the answer is, and the answer.
    """
    final = 0, first
    if first.mentions and not any(reasoning_end(line, forms) for line in later):
        return final
    is_draft = False
    for distance, line in enumerate(later, 1):
        is_draft = is_draft or reasoning_end(line, forms) > 0
        copy, next_copy = recover(line, forms), recover(line, next_forms) if next_forms else None
        if next_copy and _share_copied(next_copy, next_forms) >= _share_copied(copy, forms):
            break
        if copy and (is_draft or (copy.mentions and not final[1].mentions)):
            final, is_draft = (distance, copy), False
    return final


def _share_copied(copy: Recovered | None, forms: Sequence[str]) -> float:
    return copy.similarity * copy.reached / len(forms) if copy else 0.0


def _skipped(lines: Iterable[tuple[int, str]], word: int) -> list[Repair]:
    return [Repair(EXTRA_TEXT, word, f"line {number}, {quoted(text)}") for number, text in lines]


def _document(forms: Sequence[str], recovered: Recovered, place: Place, log: Log) -> Document:
    nodes = sorted([*range(len(forms)), *recovered.zeros])
    offsets = {node: offset for offset, node in enumerate(nodes)}
    brackets = Brackets(log, place)
    for (first, last), label in sorted(recovered.mentions.items()):
        brackets.add(label, offsets[first], offsets[last], place.line or 1)
    # Stand-ins, since a word of the key may look like an empty node.
    tokens = ["word" if isinstance(node, int) else EMPTY for node in nodes]
    return replace(document_of(tokens, brackets, place, CRAC_TEXT), forms=forms)
