"""Splitting text into paragraphs and normalising it for a parser, keeping character offsets."""

import re
import unicodedata
from array import array
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from scorer.spacing import ASCII_QUOTES, Span

from ..corpora.extensions import Markup
from .markup import prose_of

_INVISIBLE = "\ufeff\u200b\u00ad\u2060"
_PLAIN = ASCII_QUOTES | dict.fromkeys(map(ord, _INVISIBLE))
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")
# White space, two single quotes typed for a double one, or a character with its accents.
_PIECE = re.compile(rf"(\s[\s{_INVISIBLE}]*)|(``|['‘’ʼ]{{2}})|.[\u0300-\u036f]*")
_EMPHASIS = re.compile(r"(?<![\w*])([_*]{1,3})(?=[^\s_*])[^_*]{0,600}[^\s_*](\1)(?![\w*])")
_BULLET = re.compile(r"([-*+•‣◦▪●]|#{1,6}|\(?([0-9]{1,2}|[a-z])[.)])\s")
_LABEL = re.compile(r"((?:[^\W\d][\w.'-]* ){0,2}\w[\w.'-]*): (?=\S)")
_SENTENCE_END = re.compile(r"[.!?:…][\"')\]]*$")
# Text with lines of more characters than this was not wrapped.
_WIDEST_WRAP = 130
# A break is deliberate if the next word would have fitted in this share of the longest line.
_SHORT_LINE = 0.7
# Only this many characters at the end of a line are searched for final punctuation.
_LINE_TAIL = 8


class Block(NamedTuple):
    """A paragraph, a heading, an item of a list, a speaker's label or the turn after it."""

    plain: str
    # For each character of `plain`, where it starts and ends in the original text.
    starts: Sequence[int]
    ends: Sequence[int]
    speaker: str | None = None
    addressee: str | None = None

    @classmethod
    def of(cls, plain: str, origins: Sequence[Span]) -> "Block":
        # As tuples, a book's spans would take 100 MB.
        starts, ends = (array("q", map(itemgetter(side), origins)) for side in (0, 1))
        return cls(plain, starts, ends)

    def part(self, start: int, end: int | None = None) -> "Block":
        return Block(self.plain[start:end], self.starts[start:end], self.ends[start:end])


def blocks_of(text: str, markup: Markup | None = None) -> list[Block]:
    """Return the blocks of a text's prose, with plain quotes, single spaces and no emphasis."""
    if markup:
        blocks = [
            Block.of(
                plain,
                [(origins[a][0], origins[b - 1][1]) for a, b in zip(starts, ends, strict=True)],
            )
            for prose, origins in prose_of(text, markup)
            for plain, starts, ends, *_ in _plain_blocks(prose)
        ]
    else:
        blocks = _plain_blocks(text)
    return list(_with_speakers([block for block in blocks if block.plain]))


def _plain_blocks(text: str) -> list[Block]:
    return [_block(text, *span) for span in _paragraphs(text)]


def _paragraphs(text: str) -> Iterator[Span]:
    lines = [(match, match[0].translate(_PLAIN).strip()) for match in _LINE.finditer(text)]
    for is_blank, group in groupby(lines, key=lambda line: not line[1]):
        if not is_blank:
            places, contents = zip(*group, strict=True)
            cuts = [0, *_hard_breaks(contents), len(contents)]
            yield from ((places[a].start(), places[b - 1].end()) for a, b in pairwise(cuts))


def _hard_breaks(lines: Sequence[str]) -> Iterator[int]:
    """Yield the index of each line that starts a new block, and does not continue a wrapped one."""
    width = max(map(len, lines))
    is_column = not any(line[0].islower() for line in lines) and not _SENTENCE_END.search(lines[-1])
    is_list = sum(bool(_BULLET.match(line)) for line in lines) > 1
    is_script = sum(bool(_label(line)) for line in lines) > 1 and bool(_label(lines[0]))
    for at, (before, line) in enumerate(pairwise(lines), 1):
        had_room = len(before) + 1 + len(line.split()[0]) < _SHORT_LINE * width
        ends_sentence = bool(_SENTENCE_END.search(before[-_LINE_TAIL:]))
        may_end = not line[0].islower() and not before.endswith((",", ";", "-", "—"))
        if (
            (_BULLET.match(line) and (is_list or had_room or ends_sentence))
            or (_label(line) and (is_script or ends_sentence))
            or before.startswith("#")
            or (may_end and (had_room or is_column or (ends_sentence and width > _WIDEST_WRAP)))
        ):
            yield at


def _label(line: str) -> re.Match[str] | None:
    match = _LABEL.match(line)
    is_name = match and all(not word[0].islower() for word in match[1].split())
    return match if is_name and line[0].isupper() else None


def _block(text: str, start: int, end: int) -> Block:
    marks = {
        at
        for match in _EMPHASIS.finditer(text, start, end)
        for group in (1, 2)
        for at in range(*match.span(group))
    }
    characters, origins = [], []
    for piece in _PIECE.finditer(text, start, end):
        if piece.start() not in marks:
            typed = " " if piece[1] else '"' if piece[2] else piece[0]
            plain = unicodedata.normalize("NFC", typed).translate(_PLAIN)
            characters.append(plain)
            origins += [piece.span()] * len(plain)
    whole = Block.of("".join(characters), origins)
    return whole.part(len(whole.plain) - len(whole.plain.lstrip()), len(whole.plain.rstrip()))


def _with_speakers(blocks: Sequence[Block]) -> Iterator[Block]:
    """Split turns from their labels. Each turn is addressed to the previous speaker.

    A text with only one distinct label, such as "Note:", has no speakers.
    """
    labels = [_label(block.plain) for block in blocks]
    names = list(dict.fromkeys(label[1] for label in labels if label))
    if len(names) < 2:
        yield from blocks
        return
    speaker, addressee = names[:2]
    for block, label in zip(blocks, labels, strict=True):
        if label:
            if label[1] != speaker:
                speaker, addressee = label[1], speaker
            yield block.part(0, label.end() - 1)
            yield block.part(label.end())._replace(speaker=speaker, addressee=addressee)
        else:
            yield block
