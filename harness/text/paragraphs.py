"""Plain text as a parser should see it, with each character's place in the text as it was read."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from scorer.spacing import TYPEWRITER, Span

_INVISIBLE = "\ufeff\u200b\u00ad\u2060"
_PLAIN = TYPEWRITER | dict.fromkeys(map(ord, _INVISIBLE))
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")
# White space, two single quotes typed for a double one, or a character with its accents.
_PIECE = re.compile(rf"(\s[\s{_INVISIBLE}]*)|(``|['‘’ʼ]{{2}})|.[\u0300-\u036f]*")
_EMPHASIS = re.compile(r"(?<![\w*])([_*]{1,3})(?=[^\s_*])[^_*]{0,600}[^\s_*](\1)(?![\w*])")
_BULLET = re.compile(r"([-*+•‣◦▪●]|#{1,6}|\(?([0-9]{1,2}|[a-z])[.)])\s")
_LABEL = re.compile(r"((?:[^\W\d][\w.'-]* ){0,2}\w[\w.'-]*): (?=\S)")
_CLOSED = re.compile(r"[.!?:…][\"')\]]*$")
# In characters. Longer lines were not wrapped, so each of their breaks is meant.
_WIDEST_WRAP = 130


class Block(NamedTuple):
    """A paragraph, a heading, an item of a list, a speaker's label or the turn after it."""

    plain: str
    # For each of its characters, the stretch of the text that it stands for.
    origins: Sequence[Span]
    speaker: str | None = None
    addressee: str | None = None

    def part(self, start: int, end: int | None = None) -> "Block":
        return Block(self.plain[start:end], self.origins[start:end])


def blocks_of(text: str) -> list[Block]:
    blocks = [_block(text, *span) for span in _paragraphs(text)]
    return list(_with_speakers([block for block in blocks if block.plain]))


def _paragraphs(text: str) -> Iterator[Span]:
    lines = [(found, found[0].translate(_PLAIN).strip()) for found in _LINE.finditer(text)]
    for is_blank, group in groupby(lines, key=lambda line: not line[1]):
        if not is_blank:
            places, contents = zip(*group, strict=True)
            cuts = [0, *_meant_breaks(contents), len(contents)]
            yield from ((places[a].start(), places[b - 1].end()) for a, b in pairwise(cuts))


def _meant_breaks(lines: Sequence[str]) -> Iterator[int]:
    """The lines that start anew, rather than go on from a line that was only wrapped."""
    width = max(map(len, lines))
    is_column = not any(line[0].islower() for line in lines) and not _CLOSED.search(lines[-1])
    is_list = sum(bool(_BULLET.match(line)) for line in lines) > 1
    is_script = sum(bool(_label(line)) for line in lines) > 1 and bool(_label(lines[0]))
    for at, (before, line) in enumerate(pairwise(lines), 1):
        had_room = len(before) + 1 + len(line.split()[0]) < 0.7 * width
        is_closed = bool(_CLOSED.search(before[-8:]))
        may_end = not line[0].islower() and not before.endswith((",", ";", "-", "—"))
        if (
            (_BULLET.match(line) and (is_list or had_room or is_closed))
            or (_label(line) and (is_script or is_closed))
            or before.startswith("#")
            or (may_end and (had_room or is_column or (is_closed and width > _WIDEST_WRAP)))
        ):
            yield at


def _label(line: str) -> re.Match[str] | None:
    found = _LABEL.match(line)
    is_name = found and all(not word[0].islower() for word in found[1].split())
    return found if is_name and line[0].isupper() else None


def _block(text: str, start: int, end: int) -> Block:
    marks = {
        at
        for found in _EMPHASIS.finditer(text, start, end)
        for group in (1, 2)
        for at in range(*found.span(group))
    }
    characters, origins = [], []
    for piece in _PIECE.finditer(text, start, end):
        if piece.start() not in marks:
            typed = " " if piece[1] else '"' if piece[2] else piece[0]
            plain = unicodedata.normalize("NFC", typed).translate(_PLAIN)
            characters.append(plain)
            origins += [piece.span()] * len(plain)
    whole = Block("".join(characters), origins)
    return whole.part(len(whole.plain) - len(whole.plain.lstrip()), len(whole.plain.rstrip()))


def _with_speakers(blocks: Sequence[Block]) -> Iterator[Block]:
    """One label alone, as in *Note:*, names no speaker. A turn is said to the speaker before."""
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
