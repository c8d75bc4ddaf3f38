"""Grouping quotations into turns of speech."""

from dataclasses import dataclass

from .layout import Layout, Quoted
from .tags import PAUSES, Tag, tag_after, tag_before

_MAX_UNTAGGED_PARAGRAPHS = 2
_MIN_SIGNS_OF_SPEECH = 2


@dataclass
class Turn:
    """What one speaker says in a row, which may be broken by a tag or run over paragraphs."""

    pieces: list[Quoted]
    tag: Tag | None = None

    @property
    def start(self) -> int:
        return self.pieces[0].start

    @property
    def end(self) -> int:
        return self.pieces[-1].end


def turns_of(layout: Layout) -> list[Turn]:
    """The turns of speech in text order. Titles and borrowed phrases in quotes are left out."""
    if layout.labelled:
        return [Turn([piece], Tag(label, label)) for piece, label in layout.labelled.items()]
    turns: list[Turn] = []
    for piece in layout.quoted:
        tag = tag_after(layout, piece) or tag_before(layout, piece)
        last = turns[-1] if turns else None
        goes_on = last is not None and _goes_on(layout, last, piece, tag)
        if last and goes_on and (_is_speech(layout, piece) or not last.pieces[-1].is_closed or tag):
            # A long speech is tagged near its start. A later tag is one of a story within it.
            if sum(not earlier.is_closed for earlier in last.pieces) <= _MAX_UNTAGGED_PARAGRAPHS:
                last.tag = last.tag or tag
            last.pieces.append(piece)
        elif tag or _is_speech(layout, piece):
            turns.append(Turn([piece], tag))
    return turns


def _is_speech(layout: Layout, piece: Quoted) -> bool:
    document = layout.document
    inside = document.words[piece.start : piece.end]
    opens_sentence = piece.start - 1 == document.sentences[inside[0].sentence].start
    follows_pause = piece.start > 1 and document.forms[piece.start - 2].endswith(PAUSES)
    is_punctuated = inside[-1].form.endswith((".", *PAUSES))
    has_clause = any(word.upos in ("VERB", "AUX", "INTJ") for word in inside)
    signs = opens_sentence or follows_pause, is_punctuated, has_clause
    return sum(signs) >= _MIN_SIGNS_OF_SPEECH


def _goes_on(layout: Layout, turn: Turn, piece: Quoted, tag: Tag | None) -> bool:
    """Whether the quotation is said by the speaker of the turn before it."""
    document, last = layout.document, turn.pieces[-1]
    if not last.is_closed:
        return piece.start - last.end == 1
    if tag and turn.tag and tag.verb is turn.tag.verb:
        return True
    # Two marks side by side close one turn and open the next.
    is_adjacent = piece.start - last.end <= 2
    if is_adjacent or layout.paragraph_of(piece.start) != layout.paragraph_of(last.end):
        return False
    if tag and turn.tag:
        return False
    sentences = document.words[piece.start].sentence - document.words[last.end].sentence
    if sentences == 0 or layout.has_paragraphs:
        return sentences == 0 or not tag
    # Without paragraphs: it follows the tag of a quotation that asked for no answer.
    if tag or not turn.tag or turn.tag.verb.position < last.end:
        return False
    is_next = document.words[piece.start].sentence - turn.tag.verb.sentence <= 1
    return is_next and document.forms[last.end - 1] != "?"
